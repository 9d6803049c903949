//! How a run ended, as far as its own reports show.

use crate::model::{Case, Code, Ids, Level, Report, Run};
use crate::runners::is_hook;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its problems that fail a gate.
    denials: Vec<Code>,
    has_tests: bool,
    /// A test was red when its runner ended, so the runner may have stopped there.
    pub has_failure: bool,
    /// The last test of one of its parts failed, as when a runner stops at a failure.
    pub ends_in_failure: bool,
}

impl Outline {
    pub fn of(run: &Run) -> Self {
        let problems =
            run.problems.iter().chain(run.reports.iter().flat_map(|report| &report.problems));
        let is_test = |report: &Report, case: &Case| {
            case.mark().is_execution() && !report.closing_hooks.contains(&case.id)
        };
        let last_test = |part: &[Report]| {
            let last = part.iter().rev().find_map(|report| {
                report.cases.iter().rfind(|case| is_test(report, case) || case.failed_at_first())
            });
            last.is_some_and(Case::failed_at_first)
        };
        // Among several runners, any report may be the last of one.
        let is_one_runner =
            |a: &Report, b: &Report| a.part == b.part && run.info.exit_codes.len() <= 1;
        Self {
            denials: problems
                .filter(|problem| problem.level == Level::Deny)
                .map(|problem| problem.code)
                .collect(),
            has_tests: run.cases_by_report().any(|(report, case)| is_test(report, case)),
            has_failure: run.cases().any(Case::failed_at_first),
            ends_in_failure: run.reports.chunk_by(is_one_runner).any(last_test),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.denials.extend(other.denials);
        self.has_tests |= other.has_tests;
        self.has_failure |= other.has_failure;
        self.ends_in_failure |= other.ends_in_failure;
    }

    pub fn is_green(&self, allowed: &[Code]) -> bool {
        self.is_finished(allowed) && !self.has_failure
    }

    /// Whether it ran to its end. A problem that the user has `allowed` does not count, unless
    /// it says that the runner died.
    pub fn is_finished(&self, allowed: &[Code]) -> bool {
        let is_harmless = |code: &Code| {
            allowed.contains(code) && !matches!(code, Code::Interrupted | Code::RunnerFailed)
        };
        self.has_tests && self.denials.iter().all(is_harmless)
    }
}

/// The index of a failure after which the report executed no test.
pub fn final_failure(report: &Report, ids: &Ids) -> Option<usize> {
    let counts = |case: &Case| {
        case.failed_at_first() || case.mark().is_execution() && !is_hook(case.name(ids))
    };
    report.cases.iter().rposition(counts).filter(|last| report.cases[*last].failed_at_first())
}
