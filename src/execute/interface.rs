//! The one way to run tests: a selection and options go in, results and a completion come out.

use std::sync::MutexGuard;
use std::time::Duration;

use crate::model::{Case, Completion, Ids, Run, Selector};
use crate::runners::driver::{Abilities, Obstacle, Options};
use crate::text::Masked;

/// A suite that can be run. Strategies know nothing else of runners, processes or files.
pub trait Tests {
    /// Why such a rerun cannot be made, if it cannot.
    fn check(&self, selection: Selection, options: Options) -> Result<(), Obstacle>;

    fn abilities(&self) -> Abilities {
        Abilities::NONE
    }

    /// The runner's own command for just these tests in their order, if the user could paste one.
    fn own_command(&self, _tests: &[Selector]) -> Option<String> {
        None
    }

    /// Makes one attempt. An error means that nothing was run.
    fn run(&mut self, selection: Selection, options: Options) -> Result<Results, Error>;

    /// Notes how the checkout is now.
    fn watch_checkout(&mut self);

    /// A file that the attempts have changed since, and that may have mended failures with these texts.
    fn changed_file(&self, failures: &[&str]) -> Option<String>;

    /// Those of the cases in all its results.
    fn ids(&self) -> MutexGuard<'_, Ids>;

    fn is_told_to_stop(&self) -> bool;

    /// Tells the user what happens next.
    fn say(&self, message: &str);
}

#[derive(Clone, Copy, Debug)]
pub enum Selection<'a> {
    /// The user's command as it is.
    All,
    /// In this order, where the runner lets us choose one. Some runners also run the tests' namesakes or
    /// siblings, so only the results show what ran.
    Only(&'a [Selector]),
}

impl<'a> Selection<'a> {
    pub fn only(self) -> Option<&'a [Selector]> {
        match self {
            Self::All => None,
            Self::Only(tests) => Some(tests),
        }
    }
}

pub struct Results {
    /// With the problems that were found, but for those that the exit code shows.
    pub run: Run,
    pub exit_code: i64,
    pub time: Duration,
    pub completion: Completion,
    /// One for each of the run's cases, in their order. `None` where nothing selects the test.
    pub selectors: Vec<Option<Selector>>,
    /// The command wrote a report, though it may not be readable.
    pub wrote_report: bool,
    /// False for reports of a command that may have chosen its tests by itself, as `pytest --lf` does.
    pub is_driven: bool,
    /// The last lines of a quiet command.
    pub last_lines: Vec<Masked>,
}

impl Results {
    pub fn tests(&self) -> impl Iterator<Item = (&Case, Option<&Selector>)> {
        self.run.cases().zip(self.selectors.iter().map(Option::as_ref))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    pub cause: String,
    /// The next step.
    pub advice: String,
}

impl Error {
    pub fn new(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: advice.into() }
    }
}
