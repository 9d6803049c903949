//! What a driver does.

use std::ops::RangeInclusive;

use super::abilities::Abilities;
use super::arguments::Arguments;
use super::context::AttemptContext;
use super::ended::Ended;
use super::launch::{Files, Launch, Reprint};
use super::review::Review;
use crate::model::Selector;

/// Why a driver cannot do what is asked, to follow "because".
pub type Obstacle = String;

/// Gives the value of a variable.
pub type LookUp = dyn Fn(&str) -> Option<String>;

/// Where a runner is met, and by which names of programs.
#[derive(Clone, Copy)]
pub enum WayIn {
    /// The end of each script's path, and its program.
    Node(&'static [(&'static str, &'static str)]),
    Python(&'static [&'static str]),
    Ruby(&'static [&'static str]),
    Path(&'static [&'static str]),
}

impl WayIn {
    /// Node cannot replace its own process, so it waits for the stand-in.
    pub fn leaves_a_parent(self) -> bool {
        matches!(self, Self::Node(_))
    }
}

/// What a runner does if it finds no test.
#[derive(Clone, Copy, PartialEq)]
pub enum WithoutTests {
    /// Unless it is told to pass. It may have an exit code for just that.
    Fails {
        own_code: Option<i64>,
    },
    Passes,
    /// It passes, and writes no report.
    WritesNothing,
    /// It may pass unseen by its hook, and is then judged by its exit code.
    MayBeUnseen,
}

/// No field has a default, so that nothing is assumed of a runner.
pub struct Driver {
    pub name: &'static str,
    pub way_in: WayIn,
    /// How many of a command's first words start this runner's tests, if they do. The first is a name
    /// from `way_in`.
    pub recognise: fn(&[&str]) -> Option<usize>,
    /// The flags with which it executes no test.
    pub idle_flags: &'static [&'static str],
    pub without_tests: WithoutTests,
    /// The exit codes that say no more than that tests failed.
    pub failure_codes: RangeInclusive<i64>,
    /// The flags and subcommands with which it never ends by itself.
    pub endless_flags: &'static [&'static str],
    /// Makes the runner write its results, and keep to the options.
    pub prepare: fn(&mut Launch, AttemptContext) -> Result<(), Obstacle>,
    /// Narrows a prepared launch to these tests, in their order if it can.
    pub select: fn(&mut Launch, &[Selector], AttemptContext) -> Result<(), Obstacle>,
    /// For a runner whose output `prepare` changes: what shows it as it would have been.
    pub reprint: fn(&Arguments, variable: &LookUp) -> Option<Box<dyn Reprint>>,
    pub abilities: Abilities,
    /// Makes a prepared launch take only the steps that a failed test kept it from, and that no rerun takes.
    /// False if there are none.
    pub after_tests: fn(&mut Launch, AttemptContext) -> bool,
    /// The report and the notes that no hook has written. It is given the exit code too.
    pub translate: Option<fn(AttemptContext, &Launch, i64) -> Files>,
    /// Says whether the runner got to the end, and how each of its tests is selected.
    pub review: fn(Ended) -> Review,
}
