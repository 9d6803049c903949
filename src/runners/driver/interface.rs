//! What a driver does.

use super::context::AttemptContext;
use super::ended::Ended;
use super::launch::Launch;
use super::review::Review;
use crate::model::Selector;

/// Why a driver cannot do what is asked, to follow "because".
pub type Obstacle = String;

/// What makes a runner report to us.
#[derive(Clone, Copy, PartialEq)]
pub enum Reporting {
    /// Variables, which reach it through any script.
    ByVariables,
    /// Arguments, so only the command that gets them reports.
    ByArguments,
    /// Arguments too, but an earlier command of the same script may write to the place that we read.
    ToSharedPlace,
}

pub trait Driver: Sync {
    fn name(&self) -> &'static str;

    /// How many of the first `words` name this runner, if they do. The first is a bare name.
    fn recognise(&self, words: &[&str]) -> Option<usize>;

    fn reporting(&self) -> Reporting {
        Reporting::ToSharedPlace
    }

    /// The exit code that says no more than that tests failed.
    fn failure_code(&self) -> i64 {
        1
    }

    /// The flags and subcommands with which it never ends by itself.
    fn endless_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Makes the runner write its results, and keep to the options.
    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle>;

    /// Narrows a prepared launch to these tests, in their order if it can.
    fn select(
        &self,
        launch: &mut Launch,
        tests: &[Selector],
        context: AttemptContext,
    ) -> Result<(), Obstacle>;

    /// For a runner without a hook: the files that a hook would have written, by name.
    fn translate(&self, _context: AttemptContext) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Says whether the runner got to the end, and how each of its tests is selected.
    fn review(&self, ended: Ended) -> Review;
}
