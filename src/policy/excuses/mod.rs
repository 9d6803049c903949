//! Each failure, and whether something that the user asked for excuses it.

mod flaky;
mod preexisting;
mod quarantined;

use foldhash::HashSet;

use crate::analysis::families;
use crate::identity::sharing_a_title;
use crate::model::{Case, CaseIndex, Excuse, Mark};
use crate::policy::evidence::Evidence;
use crate::policy::quarantine::QuarantineIndex;

/// A quarantine needs no asking.
#[derive(Clone, Copy, Debug, Default)]
pub struct AskedExcuses {
    pub flaky: bool,
    pub preexisting: bool,
}

pub struct Failure {
    pub case: CaseIndex,
    pub excuse: Option<Excuse>,
    /// Why it is excused, or why not. Empty if no excuse was asked for.
    pub reason: String,
}

pub fn review(
    asked: AskedExcuses,
    quarantine: &QuarantineIndex,
    evidence: &Evidence,
) -> Vec<Failure> {
    let baseline = evidence.baseline.filter(|_| asked.preexisting);
    let mut compared =
        baseline.map(|baseline| preexisting::rulings(evidence.run, baseline, evidence.ids));
    let past = evidence.past.filter(|_| asked.flaky);
    let same_titles = past.map(|_| sharing_a_title(evidence.run, Case::is_red)).unwrap_or_default();
    let red = evidence.run.find(Case::is_red).into_iter();
    let review = |index: CaseIndex| {
        if (evidence.is_cancelled)() {
            return Failure { case: index, excuse: None, reason: String::new() };
        }
        let (report, case) = evidence.run.at(index);
        let flaky = past.map(|past| flaky::rule(report, case, past, same_titles.contains(&index)));
        let rulings = [
            (Excuse::Quarantine, quarantined::rule(quarantine, evidence, index)),
            (Excuse::Preexisting, compared.as_mut().and_then(|rulings| rulings.remove(&index))),
            (Excuse::Flaky, flaky),
        ];
        let mut refusals = Vec::new();
        for (excuse, ruling) in rulings {
            match ruling {
                Some(Ok(reason)) => return Failure { case: index, excuse: Some(excuse), reason },
                Some(Err(refusal)) => refusals.push(refusal),
                None => {}
            }
        }
        Failure { case: index, excuse: None, reason: refusals.join(" ") }
    };
    let mut failures: Vec<_> = red.map(review).collect();
    follow_subtests(&mut failures, evidence);
    failures
}

/// The failed and retried tests for which a pass in a narrow rerun is enough.
pub fn known_flakes(evidence: &Evidence) -> HashSet<CaseIndex> {
    let Some(past) = evidence.past else { return HashSet::default() };
    let has_failed = |case: &Case| case.mark() >= Mark::Retried;
    let same_titles = sharing_a_title(evidence.run, has_failed);
    let review = |index: CaseIndex| {
        let (report, case) = evidence.run.at(index);
        let is_known = flaky::is_known_flake(report, case, past, same_titles.contains(&index));
        Failure { case: index, excuse: is_known.then_some(Excuse::Flaky), reason: String::new() }
    };
    let mut failures: Vec<_> = evidence.run.find(has_failed).into_iter().map(review).collect();
    follow_subtests(&mut failures, evidence);
    failures.iter().filter(|failure| failure.excuse.is_some()).map(|it| it.case).collect()
}

/// Excuses a test that failed only through its subtests, if they all are excused.
fn follow_subtests(failures: &mut [Failure], evidence: &Evidence) {
    let cases: Vec<_> = failures.iter().map(|failure| evidence.run.at(failure.case)).collect();
    for family in families(&cases, evidence.ids) {
        let excuses: Option<Vec<Excuse>> =
            family.subtests.iter().map(|subtest| failures[*subtest].excuse).collect();
        let Some(excuses) = excuses else { continue };
        for parent in family.parents {
            let parent = &mut failures[parent];
            if parent.excuse.is_none() {
                parent.excuse = excuses.first().copied();
                parent.reason =
                    "It failed only through its subtests, which are all excused.".into();
            }
        }
    }
}
