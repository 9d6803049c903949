//! What a history says of the tests that passed only on retry.

use super::evidence::Evidence;
use super::past::Past;
use super::quarantine::Quarantine;
use crate::analysis::{Step, Trail, without_breakages};
use crate::model::{Code, Mark, Problem};
use crate::text::{count, some_of};

/// Chance does not make a test need a retry this many times in a row.
const ALWAYS: usize = 5;

/// The retried tests that have never flaked in a run that the change had no hand in. A quarantined
/// one is left out, since it could have failed outright.
pub fn new_flakes<'a>(
    evidence: &Evidence<'a>,
    past: &Past,
    quarantine: &[Quarantine],
) -> Vec<&'a str> {
    let has_flaked = |trail: Trail| {
        let line = past.evidence();
        let (mut steps, _) = past.history.steps(&line.telling(&trail.marks(line.runs)));
        // Reds that no pass followed are a breakage, which this retry may only be hiding.
        steps.truncate(
            steps.iter().rposition(|step| *step != Step::Failed).map_or(0, |last| last + 1),
        );
        without_breakages(&steps).any(|index| steps[index] != Step::Passed)
    };
    let new = evidence.run.cases_by_report().filter(|(report, case)| {
        case.was_retried()
            && !quarantine.iter().any(|entry| entry.covers(report, case, evidence))
            && !has_flaked(Trail::new(report, case, &past.history))
    });
    new.map(|(_, case)| evidence.ids.get(case.id)).collect()
}

pub fn problem(evidence: &Evidence) -> Option<Problem> {
    let past = evidence.past?;
    let always = evidence.run.cases_by_report().filter(|(report, case)| {
        let marks = |runs| Trail::new(report, case, &past.history).marks(runs);
        case.was_retried()
            && is_always_retried(
                &[marks(past.evidence().runs), marks(past.own().runs), vec![Mark::Retried]]
                    .concat(),
            )
    });
    always_retried(&always.map(|(_, case)| evidence.ids.get(case.id)).collect::<Vec<_>>())
}

pub fn is_always_retried(marks: &[Mark]) -> bool {
    let executions = marks.iter().rev().filter(|mark| mark.is_execution());
    executions.take(ALWAYS).filter(|mark| **mark == Mark::Retried).count() == ALWAYS
}

pub fn always_retried(tests: &[&str]) -> Option<Problem> {
    let message = format!(
        "{} needed a retry {ALWAYS} times in a row ({}): such a test depends on test order, or is broken",
        count(tests.len(), "test"),
        some_of(tests.iter().copied(), tests.len()),
    );
    (!tests.is_empty()).then(|| Problem::new(Code::AlwaysRetried, message))
}
