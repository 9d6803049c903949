//! `hunt`: the same command again and again, to find the tests that do not always agree.

use std::collections::VecDeque;

use super::attempt::{Attempt, Attempts, add_exit_code};
use super::request::{Executor, HuntRequest};
use crate::analysis::{Method, Scopes};
use crate::answer::FlakyAnswer;
use crate::assemble::Order;
use crate::commands::load::{Loader, Past};
use crate::commands::suite::{RunDetails, Suite};
use crate::commands::{ConfigChoice, Context, Error, FlakyRequest, flaky};
use crate::model::{Code, Level, Run};
use crate::runners::clean;
use crate::runners::driver::Machine;
use crate::text::{Masked, count};

const SHOWN_LINES: usize = 20;

pub fn hunt(
    request: &HuntRequest,
    executor: &dyn Executor,
    context: &Context,
) -> Result<FlakyAnswer, Error> {
    let loader = Loader::new(context, None, None);
    let mut attempts = Attempts::new(&request.command, executor, &loader, context)?;
    (attempts.to_the_end, attempts.is_hunt) = (true, true);
    let (quarantine, problem) = flaky::quarantine(&ConfigChoice::default(), context)?;
    let (detail, scopes) = (flaky::detail(&quarantine, request.is_for_page), Scopes::default());
    let (mut runs, mut problems, mut red_runs) = (Vec::new(), Vec::from_iter(problem), 0);
    while attempts.count() < request.times.get() && !executor.is_told_to_stop() {
        executor.say(&format!("{} so far", count(red_runs, "red run")));
        let Attempt { mut run, exit, .. } = attempts.make(attempts.whole()?)?;
        add_exit_code(&mut run, exit.code);
        let has_tests = run.cases().any(|case| case.mark().is_execution());
        if !has_tests && runs.is_empty() {
            return Err(no_tests(&run, &attempts));
        }
        run.info.source = format!("run {}", attempts.count());
        red_runs += usize::from(exit.code != 0 || run.cases().any(|case| case.is_red()));
        let found =
            run.problems.iter().chain(run.reports.iter().flat_map(|report| &report.problems));
        let grave = found.filter(|problem| problem.level == Level::Deny);
        problems.extend(grave.map(|problem| problem.clone().in_report(&run.info.source)));
        runs.extend(has_tests.then(|| RunDetails::of(&run, detail, &scopes)));
        // A long hunt would fill the disk.
        let _ = std::fs::remove_dir_all(attempts.folder(attempts.count()));
    }
    drop(attempts);
    let past = Past { runs, order: Order::Time, problems, first_error: None };
    let mut suite = Suite::new(past, detail, loader.reader.into_ids(), Method::new(None, true));
    // They are known to be runs of one command.
    suite.problems.retain(|problem| problem.code != Code::UnrelatedRuns);
    flaky::classify(&suite, &quarantine, &FlakyRequest::default(), context)
}

/// The command's output is hidden, so its end must say what went wrong.
fn no_tests(run: &Run, attempts: &Attempts) -> Error {
    let mut lines = VecDeque::new();
    attempts.machine.read_lines(&attempts.log(), &mut |line| {
        lines.push_back(Masked::prose(&clean(line)).clipped(200).to_string());
        lines.drain(..lines.len().saturating_sub(SHOWN_LINES));
    });
    let why =
        run.problems.first().map(|problem| format!(": {}", problem.message)).unwrap_or_default();
    let end = if lines.is_empty() {
        String::new()
    } else {
        format!("\nIts output ends:\n{}", Vec::from(lines).join("\n"))
    };
    Error::request(
        format!("the first run executed no test{why}{end}"),
        "Make the command work by itself, then hunt again.",
    )
}
