//! What one run adds up to.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Case, Code, Ids, Outcome, Problem, Report, Run};
use crate::runners;
use crate::runners::Repeat;
use crate::text::{count, some_of};

#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Totals {
    /// passed + failed + errored + skipped.
    pub tests: usize,
    pub passed: usize,
    pub failed: usize,
    pub errored: usize,
    pub skipped: usize,
    /// Passed only on retry; part of `passed`.
    pub retried: usize,
}

impl Totals {
    pub fn of(run: &Run) -> Self {
        let mut totals = Self::default();
        for case in run.cases() {
            *match case.outcome() {
                Outcome::Passed => &mut totals.passed,
                Outcome::Failed => &mut totals.failed,
                Outcome::Errored => &mut totals.errored,
                Outcome::Skipped => &mut totals.skipped,
            } += 1;
            totals.tests += 1;
            totals.retried += usize::from(case.was_retried());
        }
        totals
    }
}

/// A suite's hooks run even when its filter selects no test, so they do not count.
pub fn is_executed_test(case: &Case, ids: &Ids) -> bool {
    case.mark().is_execution() && !runners::is_hook(case.name(ids))
}

/// The problems that the reports brought, and those that only the whole run shows.
pub fn run_problems(run: &Run, ids: &Ids) -> Vec<Problem> {
    let mut problems = run.problems.clone();
    let has_cases = run.cases().next().is_some();
    for report in &run.reports {
        problems.extend(report.problems.iter().map(|p| p.clone().in_report(&report.source)));
        if has_cases && report.cases.is_empty() {
            let problem = Problem::new(Code::EmptyReport, "the report holds no tests");
            problems.push(problem.in_report(&report.source));
        }
    }
    if !run.info.may_be_empty && !run.cases().any(|case| is_executed_test(case, ids)) {
        let what = if has_cases { "every test was skipped" } else { "the run holds no tests" };
        let message = format!("{what}: check the runner's filter and its log");
        problems.push(Problem::new(Code::NoTests, message));
    }
    problems.extend(repeated_ids(run, ids));
    problems
}

fn repeated_ids(run: &Run, ids: &Ids) -> Option<Problem> {
    let mut is_red = vec![false; ids.len()];
    for case in run.cases().filter(|case| case.is_red()) {
        is_red[case.id.index()] = true;
    }
    let passed = run.cases().filter(|case| case.outcome() == Outcome::Passed);
    let both = passed.filter(|case| std::mem::take(&mut is_red[case.id.index()]));
    let both: Vec<String> = both.map(|case| ids.spelling(case.id)).collect();
    (!both.is_empty()).then(|| {
        let or_runs = "; if the reports are successive runs, give `gate` --runs";
        let or_runs = if run.reports.len() > 1 { or_runs } else { "" };
        let retries = if may_be_retries(run, ids) {
            ": if the repeats are retries, give --repeats retries"
        } else {
            ""
        };
        let message = format!(
            "{} both failed and passed, and each case counts ({}){retries}{or_runs}",
            count(both.len(), "id"),
            some_of(&both, both.len()),
        );
        Problem::new(Code::RepeatedId, message)
    })
}

/// Whether each id that fails and passes within a report does so as retries would, in a report that shows no
/// other reason for its repeats. Gradle gives the rows of two methods one name, such as `[1] 2`.
fn may_be_retries(run: &Run, ids: &Ids) -> bool {
    let mut has_retry = false;
    for report in &run.reports {
        let mut is_red = foldhash::HashMap::default();
        for case in report.cases.iter().filter(|case| case.mark().is_execution()) {
            let Some(was_red) = is_red.insert(case.id, case.is_red()) else { continue };
            let may_repeat = report.scope(case).runner.quirks().repeat == Repeat::Unknown;
            if !was_red || !may_repeat || case.name(ids).starts_with('[') {
                return false;
            }
            has_retry = true;
        }
    }
    has_retry
}

/// The `most` cases that took longest, longest first.
pub fn slowest(run: &Run, most: usize) -> Vec<(&Report, &Case)> {
    let mut slowest: Vec<(&Report, &Case)> = Vec::new();
    for (report, case) in run.cases_by_report().filter(|(_, case)| case.seconds() > Some(0.0)) {
        let index = slowest.partition_point(|(_, slower)| slower.seconds() >= case.seconds());
        if index < most {
            slowest.truncate(most - 1);
            slowest.insert(index, (report, case));
        }
    }
    slowest
}
