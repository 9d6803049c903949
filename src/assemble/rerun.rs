//! Failures that were run again on the same code.

use foldhash::HashSet;
use jiff::Timestamp;

use crate::identity::{Pair, pair_up};
use crate::model::{Attempt, Case, CaseIndex, Code, Ids, Outcome, Problem, Report, Run};
use crate::runners::Repeated;

#[derive(Clone)]
pub struct Rerun {
    pub run: Run,
    /// The commits that it was recorded for, if it was.
    pub commits: Vec<String>,
    pub reach: Reach,
}

/// Which tests a rerun was given. That decides which of its cases are added to the run.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// It may hold any tests, so only those that fail in it are added.
    Unknown,
    /// The failures, and the tests that they kept from running. A test that it executed and the run
    /// did not is added too.
    Narrowed,
    /// The whole command again. Every test that the run did not execute is added, even as a skip.
    Whole,
}

/// Clears one failure for each pass of the same test in `rerun`, unless it also failed or was
/// skipped there.
///
/// A test that fails only in the rerun joins the run as a failure: a runner that stopped early
/// the first time gets further the second.
pub fn apply_rerun(run: &mut Run, Rerun { run: mut rerun, commits, reach }: Rerun, ids: &Ids) {
    let is_of_other_code =
        run.info.commit.as_ref().is_some_and(|ours| commits.iter().any(|commit| commit != ours));
    let stamp = run.reports.iter().filter_map(|report| report.started).min();
    let is_narrow = reach == Reach::Narrowed;
    let mut stale_report: Option<usize> = None;
    let mut replaced: HashSet<CaseIndex> = HashSet::default();
    let mut joining: HashSet<CaseIndex> = HashSet::default();
    for Pair { ours, theirs } in
        pair_up(run, &rerun, ids, |case| reach != Reach::Unknown || case.is_red())
    {
        let is_unreached = ours.iter().all(|case| !run.at(*case).1.mark().is_execution());
        let belongs = |case: &CaseIndex| match reach {
            Reach::Unknown => false,
            Reach::Narrowed => rerun.at(*case).1.mark().is_execution(),
            Reach::Whole => true,
        };
        if is_unreached && theirs.iter().any(belongs) {
            replaced.extend(ours);
            joining.extend(theirs);
            continue;
        }
        let failures: Vec<_> =
            ours.iter().copied().filter(|case| run.at(*case).1.is_red()).collect();
        let again = || theirs.iter().map(|case| rerun.at(*case).1);
        if let Some(failed_again) = as_one_attempt(again().filter(|case| case.is_red())) {
            let failed_again = Attempt { is_narrow, ..failed_again };
            if failures.is_empty() {
                let red = Vec::from_iter(theirs.iter().filter(|it| rerun.at(**it).1.is_red()));
                if let ([passed], [failed], false) = (&ours[..], &red[..], reach == Reach::Unknown)
                {
                    continue_from(run.case_mut(*passed), rerun.case_mut(**failed), &failed_again);
                }
                joining.extend(red);
                replaced.extend(ours);
            }
            for (number, failure) in failures.into_iter().enumerate() {
                // Only the first gets the text, or each of n failures would hold all n again.
                let mute = || Attempt {
                    is_narrow,
                    ..Attempt::bare(failed_again.outcome, failed_again.seconds)
                };
                let attempt = if number == 0 { failed_again.clone() } else { mute() };
                run.case_mut(failure).add_rerun(attempt);
            }
        } else if again().all(|case| case.mark().is_pass()) {
            for (failure, pass) in failures.into_iter().zip(&theirs) {
                let (report, case) = rerun.at(*pass);
                let (first_report, failed) = run.at(failure);
                let repeated = Repeated { name: case.name(ids), cases: [ours.len(), theirs.len()] };
                if (first_report.scope(failed).runner.quirks().may_be_other_test)(&repeated) {
                    continue;
                }
                let started = report.started.or(rerun.info.started);
                if is_of_other_code || is_before(started, first_report.started.or(stamp)) {
                    stale_report = stale_report.into_iter().chain([pass.report]).min();
                } else {
                    let pass = Attempt::bare(Outcome::Passed, case.seconds());
                    run.case_mut(failure).add_rerun(Attempt { is_narrow, ..pass });
                }
            }
        }
    }
    if let Some(report) = stale_report {
        let why = if is_of_other_code {
            "was recorded for another commit"
        } else {
            "is stamped before the run"
        };
        let message = format!(
            "the rerun {why}, so it clears nothing: remove old reports before the tests run"
        );
        run.problems
            .push(Problem::new(Code::StaleRerun, message).in_report(&rerun.reports[report].source));
    }
    run.problems
        .extend(rerun.problems.drain(..).filter(|problem| problem.code != Code::EmptyReport));
    run.retain(|case| !replaced.contains(&case));
    rerun.retain(|case| joining.contains(&case));
    for mut report in rerun.reports {
        // The first run's exit code does not speak for a rerun.
        let problems =
            report.problems.drain(..).map(|p| Problem { yields_to_exit_code: false, ..p });
        run.problems.extend(problems.map(|problem| problem.in_report(&report.source)));
        if !report.cases.is_empty() {
            run.reports.push(Report { seconds: None, digest: 0, stamped_digest: None, ..report });
        }
    }
}

/// Gives the case that `failed` in a rerun the attempts in which the test had `passed` before.
fn continue_from(passed: &mut Case, failed: &mut Case, failure: &Attempt) {
    failed.full_result_mut().attempts = std::mem::take(&mut passed.full_result_mut().attempts);
    failed.add_rerun(failure.clone());
}

/// In whole seconds, since some runners write no more.
fn is_before(rerun: Option<Timestamp>, first: Option<Timestamp>) -> bool {
    rerun.zip(first).is_some_and(|(rerun, first)| rerun.as_second() < first.as_second())
}

fn as_one_attempt<'a>(failures: impl Iterator<Item = &'a Case>) -> Option<Attempt> {
    let mut failures = failures.cloned();
    let mut whole = failures.next()?;
    failures.for_each(|failure| whole.merge(failure));
    Some(Attempt::new(whole.outcome(), whole.seconds(), whole.faults().cloned().collect()))
}
