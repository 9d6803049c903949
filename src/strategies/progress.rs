//! The run as its attempts have made it so far.

use super::catalogue::Catalogue;
use super::findings;
use super::own_selection::repeats_only_failures;
use crate::assemble::{Exits, Reach, Rerun, apply_rerun};
use crate::execute::Results;
use crate::model::{Case, CaseIndex, Code, Completion, Ids, Level, Mark, Problem, Run};
use crate::policy::Policy;

pub struct Progress {
    /// With its exit code, and with its reruns applied.
    pub run: Run,
    /// That of the last attempt whose results count.
    pub completion: Completion,
    /// Of the reports of each later attempt.
    pub rerun_digests: Vec<u128>,
    /// Why a failure was not rerun, if one was not.
    pub not_rerun: Option<String>,
    pub(super) catalogue: Catalogue,
    whole_attempts: usize,
}

impl Progress {
    /// A green run's tests are catalogued only if it `may_select` some.
    pub(super) fn new(results: Results, policy: &Policy, may_select: bool) -> Self {
        let mut catalogue = Catalogue::default();
        if may_select || results.run.cases().any(|case| case.mark() >= Mark::Retried) {
            catalogue.add(&results);
        }
        let Results { mut run, exit_code, completion, wrote_report, .. } = results;
        // The user has said that a build with nothing to test is fine, and this is one.
        if exit_code == 0 && !wrote_report && policy.allowed().contains(&Code::NoTests) {
            run.problems.retain(|problem| problem.code != Code::MissingReport);
        }
        let explains_code = |problem: &Problem| {
            matches!(problem.code, Code::Interrupted | Code::MissingReport)
                && policy.levelled(problem.clone()).level == Level::Deny
        };
        if !run.problems.iter().any(explains_code) {
            Exits::of_one_runner(&[exit_code]).add_to(&mut run);
        }
        Self {
            run,
            completion,
            rerun_digests: Vec::new(),
            not_rerun: None,
            catalogue,
            whole_attempts: 1,
        }
    }

    /// Takes in a rerun. False if it ran no test or failed outside its tests, and so cleared nothing.
    pub(super) fn add(&mut self, mut results: Results, mut reach: Reach, ids: &Ids) -> bool {
        // Its pass says nothing of the tests that it left out, nor of how the others affect its own.
        if reach == Reach::Whole
            && !results.is_driven
            && repeats_only_failures(&results.run, &self.run)
        {
            reach = Reach::Narrowed;
            let why = "the rerun executed only the last failures, which does not show that the rest can pass";
            results.completion = results.completion.or_left_out(Some(why));
        }
        let shows_something =
            |case: &Case| case.is_red() || results.exit_code == 0 && case.mark().is_pass();
        let counts = results.run.cases().any(shows_something);
        self.catalogue.add_passed_headings(&mut results, &self.run);
        self.catalogue.withhold_partial_passes(&mut results, &self.run, reach, ids);
        self.catalogue.add(&results);
        self.rerun_digests.push(results.run.content());
        let run = as_rerun(results.run, results.exit_code, self.rerun_digests.len() + 1, counts);
        apply_rerun(&mut self.run, Rerun { run, commits: Vec::new(), reach }, ids);
        if counts {
            self.whole_attempts += usize::from(reach == Reach::Whole);
            self.completion = results.completion;
        }
        self.explain();
        counts
    }

    /// Makes failures again of the tests that only a narrow rerun has cleared, but for the `trusted`.
    pub(super) fn reopen(&mut self, is_trusted: impl Fn(CaseIndex) -> bool) {
        for case in self.run.find(findings::is_cleared_narrowly) {
            if !is_trusted(case) {
                self.run.case_mut(case).reopen();
            }
        }
        self.explain();
    }

    fn explain(&mut self) {
        findings::explain_failures(&mut self.run, self.whole_attempts);
    }
}

/// A rerun's results, with what its exit code shows. Unless it `counts`, only its problems are left.
fn as_rerun(mut run: Run, exit_code: i64, attempt: usize, counts: bool) -> Run {
    Exits::of_one_runner(&[exit_code]).add_unless_explained(&mut run);
    for problem in &mut run.problems {
        problem.report.get_or_insert_with(|| format!("attempt {attempt}"));
    }
    // It is known to be fresh, whatever the runner's clock says.
    run.info.started = None;
    for report in &mut run.reports {
        report.started = None;
        report.cases.retain(|_| counts);
    }
    run
}
