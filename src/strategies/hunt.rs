//! The same command again and again, to find the tests that do not always agree.

use crate::execute::{Error, Options, Tests};
use crate::model::{AttemptKind, Code, Level, Problem, Run};
use crate::text::{Masked, count};

/// For each round, and each of its invocations.
pub const HUNT: Options = Options {
    to_the_end: true,
    without_cache: true,
    is_quiet: true,
    may_excuse: false,
    kind: AttemptKind::First,
    time_limit: None,
};

/// What came of running the command once, with all its invocations.
pub struct Round {
    /// With its exit code, and the problems that it shows.
    pub run: Run,
    /// Of its output, which is hidden.
    pub last_lines: Vec<Masked>,
}

/// Hands `keep` each run that executed a test, and returns the problems that the user must know of.
pub fn hunt<T: Tests>(
    tests: &mut T,
    times: usize,
    mut round: impl FnMut(&mut T) -> Result<Round, Error>,
    mut keep: impl FnMut(Run),
) -> Result<Vec<Problem>, Error> {
    let (mut problems, mut red_runs) = (Vec::new(), 0);
    for number in 1..=times {
        if tests.is_told_to_stop() {
            break;
        }
        tests.say(&format!("{} so far", count(red_runs, "red run")));
        let round = round(tests)?;
        let has_tests = round.run.cases().any(|case| case.mark().is_execution());
        if !has_tests && number == 1 {
            return Err(no_tests(&round));
        }
        let mut run = round.run;
        run.info.source = format!("run {number}");
        let has_failed = run.info.exit_codes.iter().any(|code| *code != 0);
        red_runs += usize::from(has_failed || run.cases().any(|case| case.is_red()));
        let found =
            run.problems.iter().chain(run.reports.iter().flat_map(|report| &report.problems));
        let is_told =
            |it: &&Problem| it.level == Level::Deny || number == 1 && it.code == Code::NoResults;
        problems.extend(found.filter(is_told).map(|it| it.clone().in_report(&run.info.source)));
        if has_tests {
            keep(run);
        }
    }
    Ok(problems)
}

/// The command's output is hidden, so its end must say what went wrong.
fn no_tests(Round { run, last_lines }: &Round) -> Error {
    let mut cause = "the first run executed no test".to_owned();
    cause.extend(run.problems.first().map(|problem| format!(": {}", problem.message)));
    cause.extend((!last_lines.is_empty()).then_some("\nIts output ends:"));
    cause.extend(last_lines.iter().map(|line| format!("\n{line}")));
    Error::new(cause, "Make the command work by itself, then hunt again.")
}
