//! From the name that a user gives a test to the test that a runner can be asked for.

use std::time::Duration;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::execute::{Conditions, Error, Options, Results, Selection, Tests};
use crate::identity::{Fit, TestName, best_fitting};
use crate::model::{AttemptKind, Case, Ids, Level, Mark, Run, Selector, TestId};
use crate::runners::driver::Discovery;
use crate::text::{Masked, brief};

#[derive(Clone)]
pub struct KnownTest {
    pub id: TestId,
    /// `None` where nothing selects it.
    pub selector: Option<Selector>,
}

/// Why nothing was done with the tests that were named.
pub enum Miss {
    /// Another runner may have it.
    Absent {
        name: String,
        /// Whether its whole run has, if one was made.
        has_passed: Option<bool>,
    },
    /// The runner has other tests that were named, and all must be in one.
    Apart(String),
    /// The tests were not even listed in the time that was given.
    OutOfTime,
    Error(Error),
}

impl Miss {
    /// From the `results` that list the tests, of which a run `was_made` or not.
    pub fn absent(name: &str, (results, was_made): (&Results, bool), ids: &Ids) -> Self {
        let function = name.split_once(['[', '(']).map(|(function, _)| function);
        let is_function_here = function
            .is_some_and(|it| !named(it, Fit::Words, &known_tests(results), ids).is_empty());
        let reported = results.run.reports.iter().flat_map(|report| &report.problems);
        match results
            .run
            .problems
            .iter()
            .chain(reported)
            .find(|problem| problem.level == Level::Deny)
        {
            // That may be why the test is not among them.
            Some(problem) => {
                let cause = format!("no test matches \"{}\", and {}", brief(name), problem.message);
                Self::Error(with_output(cause, &results.last_lines))
            }
            None if is_function_here => {
                let advice = "Check its parameters, or leave them out to see them all.";
                Self::Error(Error::new(format!("no test matches \"{}\"", brief(name)), advice))
            }
            None => Self::Absent {
                name: name.to_owned(),
                has_passed: was_made.then(|| has_passed(results)),
            },
        }
    }
}

/// Whether the runner would have let a script go on.
pub fn has_passed(results: &Results) -> bool {
    results.exit_code == 0 && !results.run.cases().any(Case::is_red)
}

impl From<Miss> for Error {
    fn from(miss: Miss) -> Self {
        let (name, has_passed) = match miss {
            Miss::Absent { name, has_passed } => (name, has_passed),
            Miss::Apart(name) => (name, None),
            Miss::OutOfTime => {
                return Self::new("the tests were not listed in time", "Allow more time.");
            }
            Miss::Error(error) => return error,
        };
        let advice = match has_passed {
            Some(false) => {
                "Check the spelling. If a failure kept the command from its runner, give that runner's own command."
            }
            _ => {
                "Check the spelling and the letter case, and that the command includes the test. All that are named must be in one runner."
            }
        };
        Self::new(format!("the command ran no test that matches \"{}\"", brief(&name)), advice)
    }
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// For an attempt that nobody watches, and that installs and publishes nothing.
pub fn experiment(conditions: Conditions, time_limit: Option<Duration>) -> Options {
    let options = Options::of_rerun(AttemptKind::Measure);
    Options { is_quiet: true, without_cache: true, time_limit, conditions, ..options }
}

/// The results of an attempt that shows all tests, and whether it had to execute them for that.
pub fn list(tests: &mut dyn Tests, time_limit: Option<Duration>) -> Result<(Results, bool), Miss> {
    let is_exact = matches!(tests.abilities().discovery, Discovery::Listing);
    let options = experiment(Conditions { is_exact, ..Conditions::default() }, time_limit);
    tests.say(if is_exact { "Listing the tests" } else { "Running all tests, to list them" });
    let results =
        tests.run(if is_exact { Selection::Only(&[]) } else { Selection::All }, options)?;
    if time_limit.is_some_and(|limit| results.time >= limit) {
        return Err(Miss::OutOfTime);
    } else if results.run.cases().next().is_none() && results.exit_code != 0 {
        return Err(no_tests(&results.run, &results.last_lines).into());
    }
    Ok((results, !is_exact))
}

pub fn no_tests(run: &Run, last_lines: &[Masked]) -> Error {
    let mut cause = "the first run executed no test".to_owned();
    cause.extend(run.problems.first().map(|problem| format!(": {}", problem.message)));
    with_output(cause, last_lines)
}

/// The command's output is hidden, so its end must say what went wrong.
fn with_output(mut cause: String, last_lines: &[Masked]) -> Error {
    cause.extend((!last_lines.is_empty()).then_some("\nIts output ends:"));
    cause.extend(last_lines.iter().map(|line| format!("\n{line}")));
    Error::new(cause, "Make the command work by itself, then try again.")
}

/// Each once, in the order of the `results`.
pub fn known_tests(results: &Results) -> Vec<KnownTest> {
    let mut seen = HashSet::default();
    let firsts = results.tests().filter(|(case, selector)| seen.insert((case.id, *selector)));
    // An experiment must be able to part the tests that a rerun keeps together.
    let alone = |selector: &Selector| Selector { group: None, ..selector.clone() };
    firsts
        .map(|(case, selector)| KnownTest { id: case.id, selector: selector.map(alone) })
        .collect()
}

/// The indexes of the tests that `name` fits best, and at `least` so well.
pub fn named(name: &str, least: Fit, tests: &[KnownTest], ids: &Ids) -> Vec<usize> {
    let (position, name) = (name.trim_start_matches("./"), TestName::new(name));
    let is_own_spelling = |selector: &Selector| {
        let is_at = |code: &String| code.contains(':') && code.ends_with(&format!(" ./{position}"));
        selector.names.first().is_some_and(|it| it.strip_prefix("./") == Some(position))
            || selector.shared_code.as_ref().is_some_and(is_at)
    };
    best_fitting(0..tests.len(), |index| {
        let KnownTest { id, selector } = &tests[*index];
        let fits =
            [*id].into_iter().chain(ids.short_ids.of(*id)).map(|id| name.fit(&ids.spelling(id)));
        let own = selector.as_ref().is_some_and(is_own_spelling).then_some(Fit::AsRunnerNamesIt);
        fits.chain([own]).max().flatten().filter(|fit| *fit >= least)
    })
}

impl KnownTest {
    /// Its cases in `results`. Another file may have a test with its id.
    pub fn cases<'r>(&self, results: &'r Results) -> impl Iterator<Item = &'r Case> {
        let is_its = |other: Option<&Selector>| {
            other
                .zip(self.selector.as_ref())
                .is_none_or(|(one, other)| one.container == other.container)
        };
        results
            .tests()
            .filter(move |(case, test)| case.id == self.id && is_its(*test))
            .map(|(case, _)| case)
    }

    pub fn mark(&self, results: &Results) -> Mark {
        self.cases(results).map(Case::mark).max().unwrap_or_default()
    }
}

/// Sorts tests into an order that the `seed` decides, and that keeps those of one file or block together.
pub fn shuffled_place(test: &Selector, seed: u32) -> Vec<u64> {
    let parts = [&test.container].into_iter().chain(&test.names);
    let hashes = parts.scan(u64::from(seed), |hash, part| {
        *hash = xxh3_64_with_seed(part.as_bytes(), *hash);
        Some(*hash)
    });
    hashes.collect()
}
