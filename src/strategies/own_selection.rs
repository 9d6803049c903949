//! A repeated command that chose its own tests, as `pytest --lf` does.

use foldhash::{HashMap, HashSet};

use crate::model::{Case, Report, Run, TestId};

/// Whether `rerun`, or one of its reports, executed only the tests that had failed `before`.
///
/// If every test failed at first, a whole rerun looks the same. Then it is in doubt for the runners that have
/// a driver, since most of those have such a flag.
pub fn repeats_only_failures(rerun: &Run, before: &Run) -> bool {
    let mut scopes = before.reports.iter().flat_map(|report| &report.scopes);
    let has_flag = scopes.any(|scope| !scope.runner.quirks().drivers.is_empty());
    let is_executed = |case: &&Case| case.mark().is_execution();
    let has_pass = |report: &Report| report.cases.iter().any(|case| case.mark().is_pass());
    let failures: Vec<TestId> =
        before.cases().filter(|case| case.is_red()).map(|case| case.id).collect();
    if rerun.cases().filter(is_executed).count() <= failures.len() {
        return has_flag || before.reports.iter().any(has_pass);
    }
    // A command may run several suites, and narrow only one of them.
    let failures: HashSet<TestId> = failures.into_iter().collect();
    let earlier: HashMap<&str, &Report> =
        before.reports.iter().map(|report| (&*report.source, report)).collect();
    rerun.reports.iter().any(|report| {
        let mut executed = report.cases.iter().filter(is_executed).peekable();
        executed.peek().is_some()
            && executed.all(|case| failures.contains(&case.id))
            && (has_flag || earlier.get(&*report.source).is_some_and(|report| has_pass(report)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Ids, Outcome, Runner, Scope};

    /// Each word is a report, with a letter for each test, or `-` where it is absent.
    fn run(words: &str, runner: Runner) -> Run {
        let (mut ids, mut run) = (Ids::default(), Run::default());
        for (number, letters) in words.split(' ').enumerate() {
            let case = |letter| {
                let outcome = if letter == 'F' { Outcome::Failed } else { Outcome::Passed };
                Some(Case::new(ids.push(&Scope::default(), "t"), 0, outcome, None))
                    .filter(|_| letter != '-')
            };
            let cases = letters.chars().filter_map(case).collect();
            run.reports.push(Report {
                source: number.to_string(),
                cases,
                scopes: vec![Scope { runner, ..Scope::default() }],
                ..Report::default()
            });
        }
        run
    }

    #[test]
    fn one_narrowed_suite_is_noticed_beside_a_whole_one() {
        for (before, rerun, wanted) in [
            ("PP PF", "PP -P", [true, true]),
            ("PP F", "PP P", [false, true]),
            ("PP PF", "PP PP", [false, false]),
            // A build tool does not run a module again that passed.
            ("PP PF", "-- PP", [false, false]),
        ] {
            let found = [Runner::Unknown, Runner::Pytest]
                .map(|runner| repeats_only_failures(&run(rerun, runner), &run(before, runner)));
            assert_eq!(found, wanted, "{before}, then {rerun}");
        }
    }
}
