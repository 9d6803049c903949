//! The policy: which rules, excuses and levels the user asked for.

use super::excuses::AskedExcuses;
use super::quarantine::Quarantine;
use super::rules::{
    Limits, MAX_FAILURES, MAX_FLAKY_RATE, MAX_SKIPPED, MAX_SLOWDOWNS, MIN_PASS_RATE, Needs, RULES,
};
use crate::analysis::Snapshot;
use crate::model::{Code, Level, Problem, Run};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub limits: Limits,
    pub excuses: AskedExcuses,
    pub quarantine: Vec<Quarantine>,
    /// Changed levels. The last one for a code stands.
    pub levels: Vec<(Code, Level)>,
}

impl Policy {
    /// The codes that were lowered to warnings.
    pub fn allowed(&self) -> Vec<Code> {
        let lowered = self.levels.iter().filter(|(_, level)| *level == Level::Warn);
        lowered.map(|(code, _)| *code).collect()
    }

    /// Whether a build with a failed test could pass.
    pub fn may_let_failures_through(&self) -> bool {
        self.excuses.flaky
            || self.excuses.preexisting
            || !self.quarantine.is_empty()
            || self.limits.get(&MIN_PASS_RATE).is_some()
            || self.limits.get(&MAX_FAILURES).is_some_and(|most| most.number() > 0.0)
    }

    pub fn has_rule_on_history(&self) -> bool {
        // The flaky rate can do without a history, but then misses all flakes of earlier runs.
        let rules = RULES.into_iter().filter(|rule| rule.needs == Needs::History);
        rules.chain([&MAX_FLAKY_RATE]).any(|rule| self.limits.get(rule).is_some())
    }

    pub fn counts_skips(&self) -> bool {
        self.limits.get(&MAX_SKIPPED).is_some()
    }

    pub fn needs_durations(&self) -> bool {
        self.limits.get(&MAX_SLOWDOWNS).is_some()
    }

    /// What a history keeps of `run`: durations only if a rule compares them.
    pub fn snapshot(&self, run: &Run) -> Snapshot {
        if self.needs_durations() { Snapshot::with_durations(run) } else { Snapshot::of(run) }
    }

    pub fn levelled(&self, problem: Problem) -> Problem {
        let changed = self.levels.iter().rfind(|(code, _)| *code == problem.code);
        Problem { level: changed.map_or(problem.level, |(_, level)| *level), ..problem }
    }
}
