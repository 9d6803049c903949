//! Working on some named tests in the one invocation that has them, and letting no later step run.

use std::fs;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::execute::process::Stop;
use crate::execute::{
    CommandExecutor, CommandRequest, Conditions, Error, Executor, Invocation, Results, Selection,
    Start, Surroundings, TestCommand, Tests,
};
use crate::repository::source_files;
use crate::strategies::{Miss, experiment, has_passed};

/// It is given the command's first results if that started no runner, and so is the suite itself.
pub type Work<'a, T> = dyn Fn(&mut dyn Tests, Option<Results>) -> Result<T, Miss> + Sync + 'a;

/// What `work` makes of the first invocation that does not lack its tests, and the name of that runner.
pub fn focus<T: Send>(
    request: &CommandRequest,
    (executor, around): (&dyn CommandExecutor, Surroundings),
    time_limit: Option<Duration>,
    work: &Work<T>,
) -> Result<(T, Option<&'static str>), Miss> {
    // Invocations that start side by side take turns, or one would disturb the other's tests.
    let outcome = Mutex::new((None, None));
    let meet = |start: Start, executor: &dyn Executor| {
        let (done, absent) = &mut *outcome.lock().unwrap_or_else(PoisonError::into_inner);
        let runner = Some(start.command.driver.name);
        if done.is_none() {
            let result = Invocation::new((0, start), executor, around)
                .map_err(Miss::from)
                .and_then(|mut tests| match work(&mut tests, None) {
                    Err(Miss::Absent { name, has_passed }) if may_be_elsewhere(&name, around) => {
                        let has_passed = has_passed.map_or_else(|| run_whole(&mut tests), Ok)?;
                        *absent = Some(Miss::Absent { name, has_passed: Some(has_passed) });
                        Ok(Err(i64::from(!has_passed)))
                    }
                    result => result.map(Ok),
                });
            match result {
                Ok(Err(exit_code)) => return exit_code,
                Ok(Ok(found)) => *done = Some(Ok((found, runner))),
                Err(miss) => *done = Some(Err(miss)),
            }
        }
        executor.end_command();
        1
    };
    let mut command = TestCommand::new(request, executor, &meet, around)?;
    let first = command.run(Selection::All, experiment(Conditions::default(), time_limit))?;
    let (done, absent) =
        std::mem::take(&mut *outcome.lock().unwrap_or_else(PoisonError::into_inner));
    let is_late = command.exit.stop == Some(Stop::TimedOut)
        && time_limit.is_some_and(|limit| first.time >= limit);
    done.or(is_late.then_some(Miss::OutOfTime).or(absent).map(Err))
        .unwrap_or_else(|| work(&mut command, Some(first)).map(|found| (found, None)))
}

/// A runner that lacks the test ends as it would by itself.
fn run_whole(tests: &mut Invocation) -> Result<bool, Error> {
    tests.say("This runner lacks the test, so it runs its own, and the command goes on");
    Ok(has_passed(&tests.run(Selection::All, experiment(Conditions::default(), None))?))
}

/// Whether one source file, with its path, has the last words of the test's class or file and all of its own
/// name. Otherwise it is misspelled, and letting the command go on could only start a step such as a deployment.
fn may_be_elsewhere(name: &str, around: Surroundings) -> bool {
    let words = |text| {
        let words = str::split(text, |sign: char| !sign.is_alphanumeric() && sign != '_');
        words.filter(|word| !["", "py"].contains(word))
    };
    let name = name.split(['[', '(']).next().unwrap_or(name);
    let (owner, own) = name.split_once("::").unwrap_or(("", name));
    let words = Vec::from_iter(words(owner).rev().take(2).chain(words(own)));
    let checkout = &around.workspace.dir;
    source_files(checkout).any(|file| {
        let path = file.strip_prefix(checkout).unwrap_or(&file).to_string_lossy();
        let code = fs::read_to_string(&file).unwrap_or_default();
        words.iter().all(|word| path.contains(word) || code.contains(word))
    })
}
