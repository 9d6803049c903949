//! Judging a run: its failures, the rules and the problems together.

use foldhash::HashSet;

use super::evidence::Evidence;
use super::excuses::{self, Failure};
use super::quarantine::{self, QuarantineIndex};
use super::rules::{
    Check, Facts, MAX_FAILURES, MAX_FLAKY_RATE, MIN_PASS_RATE, RULES, Status, Value,
};
use super::user_policy::Policy;
use super::{finish, retries};
use crate::analysis::{LOSS_TO_GATE, Slowdowns, Snapshot, Totals, run_problems, slowdowns};
use crate::identity::Origin;
use crate::model::{Code, Decision, Ids, Level, Mark, Problem, Run, TestId};

pub struct Verdict {
    pub totals: Totals,
    pub checks: Vec<Check>,
    /// Every failed or errored case, excused or not.
    pub failures: Vec<Failure>,
    /// Executed in the baseline, and absent now.
    pub missing: Vec<TestId>,
    /// Only if a rule asked for them, and some test has the past for it.
    pub slowdowns: Option<Slowdowns>,
    pub problems: Vec<Problem>,
}

impl Verdict {
    pub fn decision(&self) -> Decision {
        if self.passes() { Decision::Pass } else { Decision::Fail }
    }

    pub fn passes(&self) -> bool {
        self.checks.iter().all(|check| check.status != Status::Fail)
            && self.problems.iter().all(|problem| problem.level != Level::Deny)
    }
}

pub fn judge(policy: &Policy, evidence: &Evidence) -> Verdict {
    let quarantine = &QuarantineIndex::new(&policy.quarantine);
    let Evidence { run, ids, baseline, .. } = *evidence;
    let (totals, failures) =
        (Totals::of(run), excuses::review(policy.excuses, quarantine, evidence));
    let missing = baseline.map(|baseline| missing(run, baseline, ids)).unwrap_or_default();
    let timed = evidence.past.filter(|_| policy.needs_durations());
    let slowdowns = timed.and_then(|past| slowdowns(&past.history.runs, LOSS_TO_GATE, ids));
    let facts = Facts {
        evidence,
        totals,
        failures: &failures,
        missing: &missing,
        slowdowns: slowdowns.as_ref(),
        quarantine,
    };
    let checks = checks(policy, &facts);
    let problems = [
        run_problems(run, ids),
        evidence.problems.to_vec(),
        quarantine::problems(quarantine, evidence),
        retries::problem(evidence).into_iter().collect(),
    ];
    let problems = problems.into_iter().flatten().map(|problem| policy.levelled(problem)).collect();
    let mut verdict = Verdict { totals, checks, failures, missing, slowdowns, problems };
    if verdict.passes() {
        let unverified = finish::unverified(policy, evidence);
        verdict.problems.extend(unverified.map(|problem| policy.levelled(problem)));
    }
    verdict
}

/// The rules that a part of a run fails. `None` if a problem fails it that the rest could not mend.
pub fn broken_rules(policy: &Policy, evidence: &Evidence) -> Option<Vec<&'static str>> {
    let Verdict { checks, mut problems, .. } = judge(policy, evidence);
    problems.extend(finish::unverified(policy, evidence).map(|problem| policy.levelled(problem)));
    let is_of_whole =
        |code| matches!(code, Code::NoTests | Code::QuarantineUnused | Code::UnrelatedRuns);
    let is_sound = problems.iter().all(|it| it.level != Level::Deny || is_of_whole(it.code));
    let broken = checks.iter().filter(|check| check.status == Status::Fail);
    is_sound.then(|| broken.map(|check| check.rule).collect())
}

fn checks(policy: &Policy, facts: &Facts) -> Vec<Check> {
    let mut limits = policy.limits.clone();
    if limits.get(&MIN_PASS_RATE).is_none() {
        limits = limits.with(&MAX_FAILURES, Value::Count(0));
    }
    if facts.evidence.is_latest {
        limits = limits.with(&MAX_FLAKY_RATE, Value::Rate(0.0));
    }
    RULES.iter().filter_map(|rule| Some(rule.check(facts, limits.get(rule)?))).collect()
}

/// The ids of the tests that were executed in the baseline and are absent now, in its order.
fn missing(run: &Run, baseline: &Run, ids: &Ids) -> Vec<TestId> {
    let [mut now, mut before] = [run, baseline].map(Snapshot::of);
    let aliases = Snapshot::unify_ids([&mut before, &mut now], ids);
    let (mut missing, mut seen) = (Vec::new(), HashSet::default());
    for report in &baseline.reports {
        let origins = Origin::of_scopes(report);
        for case in report.cases.iter().filter(|case| case.mark().is_execution()) {
            let (id, origin) = (aliases.newest(case.id), origins[case.scope as usize]);
            if now.mark_of(before.identity(id, origin)) == Mark::Absent && seen.insert((id, origin))
            {
                missing.push(id);
            }
        }
    }
    missing
}
