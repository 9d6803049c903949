//! What a driver does.

use super::context::AttemptContext;
use super::ended::Ended;
use super::launch::{Files, Launch};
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

/// No field has a default, so that nothing is assumed of a runner.
pub struct Driver {
    pub name: &'static str,
    /// How many of a command's first words name this runner, if they do. The first is a bare name.
    pub recognise: fn(&[&str]) -> Option<usize>,
    pub reporting: Reporting,
    /// The exit code that says no more than that tests failed.
    pub failure_code: i64,
    /// The flags and subcommands with which it never ends by itself.
    pub endless_flags: &'static [&'static str],
    /// Makes the runner write its results, and keep to the options.
    pub prepare: fn(&mut Launch, AttemptContext) -> Result<(), Obstacle>,
    /// Narrows a prepared launch to these tests, in their order if it can.
    pub select: fn(&mut Launch, &[Selector], AttemptContext) -> Result<(), Obstacle>,
    /// For a runner without a hook: the files that a hook would have written.
    pub translate: Option<fn(AttemptContext) -> Files>,
    /// Says whether the runner got to the end, and how each of its tests is selected.
    pub review: fn(Ended) -> Review,
}
