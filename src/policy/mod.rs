//! The gate: which failures are excused, which rules hold, and the verdict.

mod excuse;
mod exit;
mod flaky;
mod quarantine;
mod rules;

#[cfg(test)]
mod tests;

use jiff::civil::Date;

pub use excuse::{Excuse, Failure};
pub use quarantine::Quarantine;
pub use rules::{Check, Limits, Rule, Status, Value};

use crate::analysis::{History, Snapshot, Totals, run_problems};
use crate::model::{Code, Ids, Level, Problem, Run, TestId};

/// What the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub limits: Limits,
    pub excuse_flaky: bool,
    pub excuse_preexisting: bool,
    pub quarantine: Vec<Quarantine>,
    /// Changed levels. The last one for a code stands.
    pub levels: Vec<(Code, Level)>,
}

/// All that is known of the build.
pub struct Evidence<'a> {
    pub ids: &'a Ids,
    /// The judged run, after its reruns.
    pub run: &'a Run,
    /// How many of its reports held a failure before the reruns.
    pub red_reports: usize,
    /// How many reruns hold a failure, and so may have an exit code of their own.
    pub red_reruns: usize,
    /// How many of the matched files and directories hold a test.
    pub parts: usize,
    /// The judged run is the latest of several.
    pub is_latest: bool,
    pub exit_codes: &'a [i64],
    /// The runs that may give evidence, and last the judged one.
    pub history: Option<&'a History>,
    /// Earlier runs of the judged run's branch that may give none, oldest first.
    pub own_branch: &'a [Snapshot],
    pub baseline: Option<&'a Run>,
    /// What went wrong in gathering the rest.
    pub problems: &'a [Problem],
    pub today: Date,
}

pub struct Verdict<'a> {
    pub totals: Totals,
    pub checks: Vec<Check>,
    /// Every failed or errored case, excused or not.
    pub failures: Vec<Failure<'a>>,
    /// Executed in the baseline, and absent now.
    pub missing: Vec<TestId>,
    pub problems: Vec<Problem>,
}

impl Verdict<'_> {
    pub fn passes(&self) -> bool {
        self.checks.iter().all(|check| check.status != Status::Fail)
            && self.problems.iter().all(|problem| problem.level != Level::Deny)
    }
}

pub fn judge<'a>(policy: &Policy, evidence: &Evidence<'a>) -> Verdict<'a> {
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
    verdict.checks = rules::apply(policy, evidence, &verdict);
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

impl Policy {
    fn levelled(&self, problem: Problem) -> Problem {
        let changed = self.levels.iter().rfind(|(code, _)| *code == problem.code);
        Problem { level: changed.map_or(problem.level, |(_, level)| *level), ..problem }
    }
}

fn missing(baseline: Option<&Run>, mut is_seen: Vec<bool>) -> Vec<TestId> {
    let cases = baseline.into_iter().flat_map(Run::cases);
    let executed = cases.filter(|case| case.mark().is_execution()).map(|case| case.id);
    executed.filter(|id| !std::mem::replace(&mut is_seen[id.index()], true)).collect()
}
