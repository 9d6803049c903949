//! What the gate makes of a run that is not over yet, so that reruns can go by it.

use foldhash::HashSet;

use super::evidence::Evidence;
use super::excuses::known_flakes;
use super::past::without_misleading;
use super::quarantine::QuarantineIndex;
use super::rules::{MAX_FAILURES, MAX_NEW_FLAKY, MAX_RETRIED, MAX_SKIPPED, MIN_PASS_RATE, Rule};
use super::user_policy::Policy;
use super::verdict::broken_rules;
use crate::analysis::{Listing, in_a_row, marks_of};
use crate::model::{Case, CaseIndex, Mark};

/// A test is steady once it has passed at the first try this many times in a row.
pub const STEADY_PASSES: usize = 20;

#[derive(Default)]
pub struct Opinion {
    /// Neither a failure nor a problem fails the build. Rules that count other things still may.
    pub lets_through: bool,
    /// Nor does any other rule that can be judged before the whole run is known.
    pub may_go_on: bool,
    /// The failed and retried tests whose history explains a failure.
    pub known_flakes: HashSet<CaseIndex>,
    /// The retried tests that were steady until now.
    pub steady: Vec<CaseIndex>,
    /// The passed tests that the history does not know. A cold history knows too little to tell.
    pub new: Vec<CaseIndex>,
    /// How many of the failed tests are in quarantine.
    pub quarantined_failures: usize,
}

pub fn opinion(policy: &Policy, evidence: &Evidence) -> Opinion {
    let mut steady = evidence.run.find(Case::was_retried);
    steady.retain(|case| was_steady(*case, evidence));
    let broken = broken_rules(policy, evidence);
    let hold = |rules: &[&Rule]| {
        broken.as_ref().is_some_and(|it| rules.iter().all(|rule| !it.contains(&rule.name)))
    };
    let lets_through = hold(&[&MAX_FAILURES, &MIN_PASS_RATE]);
    Opinion {
        lets_through,
        may_go_on: lets_through && hold(&[&MAX_SKIPPED, &MAX_RETRIED, &MAX_NEW_FLAKY]),
        known_flakes: known_flakes(evidence),
        steady,
        new: new_tests(evidence),
        quarantined_failures: quarantined_failures(policy, evidence),
    }
}

fn quarantined_failures(policy: &Policy, evidence: &Evidence) -> usize {
    let quarantine = QuarantineIndex::new(&policy.quarantine);
    let failed = evidence.run.cases_by_report().filter(|(_, case)| case.is_red());
    let failed = failed.map(|(report, case)| Listing::of(report, case));
    failed.filter(|test| quarantine.covers(*test, evidence.ids, evidence.today)).count()
}

fn new_tests(evidence: &Evidence) -> Vec<CaseIndex> {
    let runs = evidence.past.map_or(&[][..], |past| past.evidence());
    // Otherwise a build that brought a flaky test would pass when it is run again.
    let runs = Vec::from_iter(
        runs.iter()
            .rev()
            .filter(|run| run.info.is_build() && !run.info.is_same_code(&evidence.run.info)),
    );
    let is_cold = runs.iter().all(|run| run.tests().next().is_none());
    let is_known = |case: &Case| runs.iter().any(|run| run.mark(case.id).is_reached());
    evidence.run.find(|case| !is_cold && case.mark().is_pass() && !is_known(case))
}

fn was_steady(case: CaseIndex, evidence: &Evidence) -> bool {
    let Some(past) = evidence.past else { return false };
    let ((report, case), runs) = (evidence.run.at(case), past.evidence());
    let marks = marks_of(past.history.identity(case.id, report.scope(case)), runs);
    let marks = without_misleading(&marks, runs);
    // Otherwise a build that made a test flaky would pass when it is run again.
    let judged = &evidence.run.info;
    let of_other_code = marks.iter().zip(runs).filter(|(_, run)| !run.info.is_same_code(judged));
    in_a_row(of_other_code.map(|(mark, _)| mark), |mark| mark == Mark::Passed) >= STEADY_PASSES
}
