//! The first attempt, and then reruns for as long as they could clear the build.

use super::attempt::{Attempt, Attempts, add_exit_code};
use super::kept::Kept;
use super::request::RunRequest;
use crate::analysis::run_problems;
use crate::assemble::{Reach, Rerun, repeats_only_failures};
use crate::commands::Error;
use crate::commands::ending::Ending;
use crate::commands::gate::{Plan, Reading, Subject};
use crate::execute::command_line::may_select_last_failures;
use crate::model::{Code, Level, Problem, Report, Run};
use crate::policy::Finish;
use crate::runners::driver::{Findings, Launch};
use crate::text::count;

pub fn run_and_rerun(
    attempts: &mut Attempts,
    request: &RunRequest,
    plan: &Plan,
) -> Result<Subject, Error> {
    let first = attempts.make(attempts.whole()?)?;
    let finish = finish(&first, first.exit.code, attempts);
    let Attempt { mut run, exit, mut findings, mut files } = first;
    // The user has said that a build with nothing to test is fine, and this is one.
    if exit.code == 0 && files.is_empty() && plan.policy.allowed().contains(&Code::NoTests) {
        run.problems.retain(|problem| problem.code != Code::MissingReport);
    }
    // The code of a command that was stopped, or left no report, says nothing new.
    let is_explained = |problem: &Problem| {
        matches!(problem.code, Code::Interrupted | Code::MissingReport)
            && plan.policy.levelled(problem.clone()).level == Level::Deny
    };
    let exit_codes =
        Vec::from_iter(Some(exit.code).filter(|_| !run.problems.iter().any(is_explained)));
    let mut ending = Ending { exit_codes, matched_paths: 1, finish, ..Ending::default() };

    let (executor, own_files, mut kept) =
        (attempts.machine.executor, findings.own_files.clone(), None);
    while attempts.count() <= request.reruns {
        let mut so_far = run.clone();
        ending.apply(&mut so_far, &attempts.loader.reader.ids());
        let Some((launch, reach)) = next_launch(&so_far, &findings, attempts, request, plan)?
        else {
            break;
        };
        if kept.is_none() {
            kept =
                Some(Kept::copy(&own_files, &attempts.machine.workspace.dir, &attempts.folder(0)));
        }
        let rerun = match attempts.make(launch) {
            Ok(rerun) => rerun,
            Err(error) => {
                run.problems
                    .push(Problem::new(Code::RunnerFailed, format!("the rerun failed: {error}")));
                break;
            }
        };
        let selects = may_select_last_failures(&request.command.words, &attempts.machine);
        let finish = match self::finish(&rerun, exit.code, attempts) {
            // Its pass says nothing of the tests that the first attempt never reached.
            Finish::Seen
                if attempts.runner().is_none()
                    && repeats_only_failures(&rerun.run, &so_far, selects) =>
            {
                unknown_finish(exit.code)
            }
            finish => finish,
        };
        files.extend(rerun.files);
        let (mut again, counts) = as_rerun(rerun.run, rerun.exit.code, attempts.count());
        if let Some(command) = &attempts.command {
            command.add_passed_groups(&mut again, &so_far, &attempts.loader.reader.ids());
        }
        ending.reruns.push(Rerun { run: again, commits: Vec::new(), reach });
        if !counts {
            executor.say("The rerun cleared nothing: it ran no test, or failed outside its tests");
            break;
        }
        (ending.finish, findings) = (finish, rerun.findings);
    }
    if let Some(Err(error)) = kept.map(|kept| kept?.restore()) {
        executor.say(&format!("A rerun may have overwritten the runner's own reports: {error}"));
    }
    if executor.is_told_to_stop()
        && run.problems.iter().all(|problem| problem.code != Code::Interrupted)
    {
        run.problems.push(Problem::new(Code::Interrupted, "mcp-qa was told to stop"));
    }
    Ok(Subject { reading: Reading::OneRun(Box::new(run)), ending, files, problems: Vec::new() })
}

/// `first_code` is the first attempt's exit code, which is the one that the gate sees.
fn finish(attempt: &Attempt, first_code: i64, attempts: &Attempts) -> Finish {
    let Findings { left_out, left_to_rerun, .. } = &attempt.findings;
    // Beside a failed test, the code 0 may be that of a pipe or of a later step.
    let has_passed = attempt.exit.code == 0 && !attempt.run.reports.iter().any(Report::is_red);
    match left_out.as_ref().or(left_to_rerun.as_ref()) {
        Some(what) => Finish::LeftOut(what.clone()),
        None if has_passed || attempts.runner().is_some() => Finish::Seen,
        None => unknown_finish(first_code),
    }
}

fn unknown_finish(first_code: i64) -> Finish {
    if first_code == 0 { Finish::Masked } else { Finish::Unknown }
}

/// The next attempt, if one could help, and how far it goes. It tells the user.
fn next_launch(
    so_far: &Run,
    last: &Findings,
    attempts: &Attempts,
    request: &RunRequest,
    plan: &Plan,
) -> Result<Option<(Launch, Reach)>, Error> {
    let executor = attempts.machine.executor;
    let failures = so_far.cases().filter(|case| case.is_red()).count();
    if failures == 0 || executor.is_told_to_stop() {
        return Ok(None);
    }
    let failed = count(failures, "failed test");
    let problems = run_problems(so_far, &attempts.loader.reader.ids()).into_iter();
    if let Some(problem) =
        problems.map(|problem| plan.policy.levelled(problem)).find(|p| p.level == Level::Deny)
    {
        executor.say(&format!("Not rerunning {failed}: {} fails the build anyway", problem.code));
        return Ok(None);
    } else if failures > request.rerun_limit {
        executor.say(&format!("Not rerunning {failed}: --rerun-limit is {}", request.rerun_limit));
        return Ok(None);
    }
    let attempt =
        format!("attempt {} of {}", attempts.count() + 1, request.reruns.saturating_add(1));
    Ok(Some(match last.left_out.clone().map_or_else(|| attempts.narrowed(so_far), Err) {
        Ok(launch) => {
            executor.say(&format!("Rerunning {failed}, {attempt}"));
            (launch, Reach::Narrowed)
        }
        Err(why) => {
            executor.say(&format!(
                "Rerunning the whole command for {failed}, {attempt}, because {why}"
            ));
            (attempts.whole()?, Reach::Whole)
        }
    }))
}

/// A rerun's results with what its exit code shows, and whether they count.
fn as_rerun(mut run: Run, exit_code: i64, attempt: usize) -> (Run, bool) {
    add_exit_code(&mut run, exit_code);
    for problem in &mut run.problems {
        problem.report.get_or_insert_with(|| format!("attempt {attempt}"));
    }
    // It is known to be fresh, whatever the runner's clock says.
    run.info.started = None;
    run.reports.iter_mut().for_each(|report| report.started = None);
    let counts = run.cases().any(|case| case.is_red() || exit_code == 0 && case.mark().is_pass());
    if !counts {
        run.reports.iter_mut().for_each(|report| report.cases.clear());
    }
    (run, counts)
}
