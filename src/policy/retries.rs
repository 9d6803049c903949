//! What a history says of the tests that passed only on retry.

use foldhash::HashSet;

use super::evidence::Evidence;
use super::past::{Past, without_misleading};
use super::quarantine::QuarantineIndex;
use crate::analysis::{BREAKAGE, Listing, Step, families, in_a_row, marks_of};
use crate::identity::{TestIdentity, sharing_a_title};
use crate::model::{Case, Code, Mark, Problem, RunInfo};
use crate::text::{count, some_of};

/// Chance does not make a test need a retry this many times in a row.
const ALWAYS: usize = 5;

/// The retried tests that have never flaked in a run that the change had no hand in. A quarantined
/// one is left out, since it could have failed outright, and so is one that only echoes its subtests.
pub fn new_flakes(evidence: &Evidence, past: &Past, quarantine: &QuarantineIndex) -> Vec<String> {
    let run = evidence.run;
    let indexes = run.find(Case::was_retried);
    let retried: Vec<_> = indexes.iter().map(|index| run.at(*index)).collect();
    let echoes: HashSet<usize> =
        families(&retried, evidence.ids).into_iter().flat_map(|family| family.parents).collect();
    // A history cannot tell which of these has flaked.
    let retried_ids: HashSet<_> = retried.iter().map(|(_, case)| case.id).collect();
    let twins = sharing_a_title(run, |case| retried_ids.contains(&case.id));
    let new = retried.iter().enumerate().filter(|(number, (report, case))| {
        !echoes.contains(number)
            && !quarantine.covers(Listing::of(report, case), evidence.ids, evidence.today)
            && (twins.contains(&indexes[*number])
                || !has_flaked(past.history.identity(case.id, report.scope(case)), &run.info, past))
    });
    new.map(|(_, (_, case))| evidence.ids.spelling(case.id)).collect()
}

fn has_flaked(test: TestIdentity, judged: &RunInfo, past: &Past) -> bool {
    let runs = past.evidence();
    let mut marks = without_misleading(&marks_of(test, runs), runs);
    // Runs of the judged commit or build are left out. Otherwise a build that failed for a new flake
    // would make that flake a known one, and pass when it is run again.
    for (mark, run) in marks.iter_mut().zip(runs) {
        if run.info.is_same_code(judged) {
            *mark = Mark::Absent;
        }
    }
    let (steps, _) = past.history.steps(&marks);
    let stretches: Vec<&[Step]> = steps.chunk_by(|a, b| a == b).collect();
    // Reds at either end may be part of a longer breakage, which this retry may only be hiding.
    let is_flake = |(index, stretch): (usize, &&[Step])| match stretch[0] {
        Step::Passed | Step::FailedForCause => false,
        Step::Retried | Step::FailedOnPassingCommit => true,
        Step::Failed => stretch.len() < BREAKAGE && index > 0 && index + 1 < stretches.len(),
    };
    stretches.iter().enumerate().any(is_flake)
}

pub fn problem(evidence: &Evidence) -> Option<Problem> {
    let past = evidence.past?;
    let always =
        evidence.run.cases_where(Case::was_retried).into_iter().filter(|(report, case)| {
            let test = past.history.identity(case.id, report.scope(case));
            let [earlier, own] =
                [past.evidence(), &past.own_branch].map(|runs| marks_of(test, runs));
            is_always_retried(&[earlier, own, vec![Mark::Retried]].concat())
        });
    always_retried(&always.map(|(_, case)| evidence.ids.spelling(case.id)).collect::<Vec<_>>())
}

pub fn is_always_retried(marks: &[Mark]) -> bool {
    in_a_row(marks.iter(), |mark| mark == Mark::Retried) >= ALWAYS
}

pub fn always_retried(tests: &[String]) -> Option<Problem> {
    let message = format!(
        "{} needed a retry {ALWAYS} times in a row ({}): such a test depends on test order, or is broken",
        count(tests.len(), "test"),
        some_of(tests, tests.len()),
    );
    (!tests.is_empty()).then(|| Problem::new(Code::AlwaysRetried, message))
}
