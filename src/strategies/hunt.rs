//! The same command again and again, to find the tests that do not always agree.

use crate::assemble::Exits;
use crate::execute::{Error, Options, Results, Selection, Tests};
use crate::model::{Level, Problem, Run};
use crate::text::count;

/// Hands `keep` each run that executed a test, and returns the grave problems of all.
pub fn hunt(
    tests: &mut dyn Tests,
    times: usize,
    mut keep: impl FnMut(Run),
) -> Result<Vec<Problem>, Error> {
    let options =
        Options { to_the_end: true, without_cache: true, is_quiet: true, ..Options::default() };
    let (mut problems, mut red_runs) = (Vec::new(), 0);
    for number in 1..=times {
        if tests.is_told_to_stop() {
            break;
        }
        tests.say(&format!("{} so far", count(red_runs, "red run")));
        let mut results = tests.run(Selection::All, options)?;
        Exits::of_one_runner(&[results.exit_code]).add_unless_explained(&mut results.run);
        let has_tests = results.run.cases().any(|case| case.mark().is_execution());
        if !has_tests && number == 1 {
            return Err(no_tests(&results));
        }
        let Results { mut run, exit_code, .. } = results;
        run.info.source = format!("run {number}");
        red_runs += usize::from(exit_code != 0 || run.cases().any(|case| case.is_red()));
        let found =
            run.problems.iter().chain(run.reports.iter().flat_map(|report| &report.problems));
        let grave = found.filter(|problem| problem.level == Level::Deny);
        problems.extend(grave.map(|problem| problem.clone().in_report(&run.info.source)));
        if has_tests {
            keep(run);
        }
    }
    Ok(problems)
}

/// The command's output is hidden, so its end must say what went wrong.
fn no_tests(Results { run, last_lines, .. }: &Results) -> Error {
    let mut cause = "the first run executed no test".to_owned();
    cause.extend(run.problems.first().map(|problem| format!(": {}", problem.message)));
    cause.extend((!last_lines.is_empty()).then_some("\nIts output ends:"));
    cause.extend(last_lines.iter().map(|line| format!("\n{line}")));
    Error::new(cause, "Make the command work by itself, then hunt again.")
}
