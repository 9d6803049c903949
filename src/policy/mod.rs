//! The gate: which failures are excused, which rules hold, and the verdict.

mod asked;
mod evidence;
mod excuse;
mod exit;
mod flaky;
mod limits;
mod preexisting;
mod quarantine;
mod rule;
pub mod rules;

#[cfg(test)]
mod tests;

pub use asked::Policy;
pub use evidence::Evidence;
pub use excuse::Failure;
pub use limits::Limits;
pub use quarantine::Quarantine;
pub use rule::{Check, Status, Unit, Value};

use self::rule::Facts;
use self::rules::{MAX_FAILURES, MAX_FLAKY_RATE, MIN_PASS_RATE, RULES};
use crate::analysis::{Totals, run_problems};
use crate::model::{Level, Problem, Run, TestId};

pub struct Verdict {
    pub totals: Totals,
    pub checks: Vec<Check>,
    /// Every failed or errored case, excused or not.
    pub failures: Vec<Failure>,
    /// Executed in the baseline, and absent now.
    pub missing: Vec<TestId>,
    pub problems: Vec<Problem>,
}

impl Verdict {
    pub fn passes(&self) -> bool {
        self.checks.iter().all(|check| check.status != Status::Fail)
            && self.problems.iter().all(|problem| problem.level != Level::Deny)
    }
}

pub fn judge(policy: &Policy, evidence: &Evidence) -> Verdict {
    let mut is_present = vec![false; evidence.ids.len()];
    for case in evidence.run.cases() {
        is_present[case.id.index()] = true;
    }
    let mut verdict = Verdict {
        totals: Totals::of(evidence.run),
        checks: Vec::new(),
        failures: excuse::review(policy, evidence),
        missing: missing(evidence.baseline, is_present.clone()),
        problems: Vec::new(),
    };
    verdict.checks = checks(policy, evidence, &verdict);
    let problems = [
        run_problems(evidence.run, evidence.ids),
        exit::problems(evidence),
        evidence.problems.to_vec(),
        quarantine::problems(&policy.quarantine, evidence),
    ];
    verdict.problems.extend(problems.into_iter().flatten().map(|p| policy.levelled(p)));
    if verdict.passes() {
        let unverified = exit::unverified(policy, evidence, &verdict.missing, &is_present);
        verdict.problems.extend(unverified.map(|problem| policy.levelled(problem)));
    }
    verdict
}

fn checks(policy: &Policy, evidence: &Evidence, verdict: &Verdict) -> Vec<Check> {
    let mut limits = policy.limits.clone();
    if limits.get(&MIN_PASS_RATE).is_none() {
        limits = limits.with(&MAX_FAILURES, Value::Count(0));
    }
    if evidence.is_latest {
        limits = limits.with(&MAX_FLAKY_RATE, Value::Rate(0.0));
    }
    let Verdict { totals, failures, missing, .. } = verdict;
    let facts =
        Facts { evidence, totals: *totals, failures, missing, quarantine: &policy.quarantine };
    RULES.iter().filter_map(|rule| Some(rule.check(&facts, limits.get(rule)?))).collect()
}

fn missing(baseline: Option<&Run>, mut is_seen: Vec<bool>) -> Vec<TestId> {
    let cases = baseline.into_iter().flat_map(Run::cases);
    let executed = cases.filter(|case| case.mark().is_execution()).map(|case| case.id);
    executed.filter(|id| !std::mem::replace(&mut is_seen[id.index()], true)).collect()
}
