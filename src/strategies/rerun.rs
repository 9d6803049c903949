//! The first attempt, and then reruns for as long as they could clear the build.

use super::catalogue::Catalogue;
use super::own_selection::repeats_only_failures;
use crate::analysis::run_problems;
use crate::assemble::{Exits, Reach, Rerun, apply_rerun};
use crate::execute::{Error, Options, Results, Selection, Tests};
use crate::model::{Code, Completion, Level, Problem, Run, Selector};
use crate::policy::Policy;
use crate::text::count;

#[derive(Clone, Copy, Debug, Default)]
pub struct Reruns {
    /// How often a failed test is run again.
    pub times: usize,
    /// With more failures than this, nothing is rerun.
    pub limit: usize,
}

/// What the gate is to judge.
pub struct Attempts {
    pub first: Run,
    /// The first attempt's, unless a problem says all that it could.
    pub exit_code: Option<i64>,
    pub reruns: Vec<Rerun>,
    /// That of the last attempt whose results count.
    pub completion: Completion,
}

pub fn run_and_rerun(
    tests: &mut dyn Tests,
    asked: Reruns,
    policy: &Policy,
) -> Result<Attempts, Error> {
    let to_the_end = asked.times > 0 || policy.may_let_failures_through();
    let results = tests.run(Selection::All, Options { to_the_end, ..Options::default() })?;
    let (mut catalogue, first_code) = (Catalogue::default(), results.exit_code);
    if asked.times > 0 && results.run.cases().any(|case| case.is_red()) {
        catalogue.add(&results);
    }
    let mut attempts = as_first(results, policy);
    if asked.times > 0 {
        rerun_failures(&mut attempts, catalogue, tests, asked, policy);
    }
    let Attempts { first, completion, .. } = &mut attempts;
    // Beside a failed test, the code 0 may be that of a pipe or of a later step.
    first.info.is_exit_masked = first_code == 0 && *completion == Completion::UNWATCHED;
    if tests.is_told_to_stop() && first.problems.iter().all(|it| it.code != Code::Interrupted) {
        first.problems.push(Problem::new(Code::Interrupted, "mcp-qa was told to stop"));
    }
    Ok(attempts)
}

fn as_first(results: Results, policy: &Policy) -> Attempts {
    let Results { run: mut first, exit_code, completion, wrote_report, .. } = results;
    // The user has said that a build with nothing to test is fine, and this is one.
    if exit_code == 0 && !wrote_report && policy.allowed().contains(&Code::NoTests) {
        first.problems.retain(|problem| problem.code != Code::MissingReport);
    }
    let explains_code = |problem: &Problem| {
        matches!(problem.code, Code::Interrupted | Code::MissingReport)
            && policy.levelled(problem.clone()).level == Level::Deny
    };
    let exit_code = Some(exit_code).filter(|_| !first.problems.iter().any(explains_code));
    Attempts { first, exit_code, reruns: Vec::new(), completion }
}

fn rerun_failures(
    attempts: &mut Attempts,
    mut catalogue: Catalogue,
    tests: &mut dyn Tests,
    asked: Reruns,
    policy: &Policy,
) {
    let options = Options { to_the_end: true, spares_own_files: true, ..Options::default() };
    let mut so_far = attempts.first.clone();
    Exits::of_one_runner(attempts.exit_code.as_slice()).add_to(&mut so_far);
    for number in (2..).take(asked.times) {
        let Some(failed) = worth_a_rerun(&so_far, tests, asked, policy) else { return };
        let attempt = format!("attempt {number} of {}", asked.times.saturating_add(1));
        let selected = select(&catalogue, &so_far, &attempts.completion, tests, options);
        tests.say(&match &selected {
            Ok(_) => format!("Rerunning {failed}, {attempt}"),
            Err(why) => {
                format!("Rerunning the whole command for {failed}, {attempt}, because {why}")
            }
        });
        let mut results =
            match tests.run(selected.as_deref().map_or(Selection::All, Selection::Only), options) {
                Ok(results) => results,
                Err(error) => {
                    let problem =
                        Problem::new(Code::RunnerFailed, format!("the rerun failed: {error}"));
                    return attempts.first.problems.push(problem);
                }
            };
        // Its pass says nothing of the tests that the first attempt never reached.
        if results.completion == Completion::Complete
            && repeats_only_failures(&results.run, &so_far, results.own_selection)
        {
            results.completion = Completion::UNWATCHED;
        }
        let counts = results
            .run
            .cases()
            .any(|case| case.is_red() || results.exit_code == 0 && case.mark().is_pass());
        catalogue.add_passed_headings(&mut results, &so_far);
        catalogue.add(&results);
        let reach = if selected.is_ok() { Reach::Narrowed } else { Reach::Whole };
        let rerun = as_rerun(results.run, results.exit_code, number, counts);
        let rerun = attempts.reruns.push_mut(Rerun { run: rerun, commits: Vec::new(), reach });
        if !counts {
            return tests
                .say("The rerun cleared nothing: it ran no test, or failed outside its tests");
        }
        apply_rerun(&mut so_far, rerun.clone(), &tests.ids());
        attempts.completion = results.completion;
    }
}

/// Such as "2 failed tests", if another attempt could help. If it is no use, this tells the user.
fn worth_a_rerun(
    so_far: &Run,
    tests: &dyn Tests,
    asked: Reruns,
    policy: &Policy,
) -> Option<String> {
    let failures = so_far.cases().filter(|case| case.is_red()).count();
    if failures == 0 || tests.is_told_to_stop() {
        return None;
    }
    let failed = count(failures, "failed test");
    let mut problems = run_problems(so_far, &tests.ids()).into_iter().map(|it| policy.levelled(it));
    let why_not = match problems.find(|problem| problem.level == Level::Deny) {
        Some(problem) => format!("{} fails the build anyway", problem.code),
        None if failures > asked.limit => format!("--rerun-limit is {}", asked.limit),
        None => return Some(failed),
    };
    tests.say(&format!("Not rerunning {failed}: {why_not}"));
    None
}

/// An error says why it takes the whole command.
fn select(
    catalogue: &Catalogue,
    so_far: &Run,
    last: &Completion,
    tests: &dyn Tests,
    options: Options,
) -> Result<Vec<Selector>, String> {
    let selected = catalogue.rerun_selection(so_far, last);
    // That a command takes no selection at all says more than that a test has no selector.
    if selected.is_ok() || last.why_incomplete().is_none() {
        tests.check_selection(selected.as_deref().unwrap_or_default(), options)?;
    }
    selected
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
