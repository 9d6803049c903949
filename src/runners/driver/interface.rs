//! What a driver does, and what it is given to do it with.

use super::context::{AttemptContext, CONSOLE};
use super::findings::Findings;
use super::launch::Launch;
use super::notes::Notes;
use crate::model::{Case, Ids, Report, Run};

/// An attempt that has ended.
#[derive(Clone, Copy)]
pub struct Ended<'a> {
    pub context: AttemptContext<'a>,
    pub launch: &'a Launch,
    pub exit_code: i64,
    pub run: &'a Run,
    pub ids: &'a Ids,
}

impl<'a> Ended<'a> {
    pub fn failures(&self) -> impl Iterator<Item = (&'a Report, &'a Case)> + use<'a> {
        self.run.cases_by_report().filter(|(_, case)| case.is_red())
    }

    pub fn has_failure(&self) -> bool {
        self.failures().next().is_some()
    }

    /// Hands over each line of the stream that was listened to.
    pub fn read_console(&self, take: &mut dyn FnMut(&str)) {
        self.context.machine.read_lines(&self.context.folder.join(CONSOLE), take);
    }
}

/// The failures that are to be rerun.
#[derive(Clone, Copy)]
pub struct Failed<'a> {
    /// The whole run so far. Its red cases are the failures.
    pub run: &'a Run,
    pub ids: &'a Ids,
    /// What a hook noted in the last attempt.
    pub notes: &'a Notes,
}

impl<'a> Failed<'a> {
    /// The class or package, and the name, of each.
    pub fn tests(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let (red, ids) = (self.run.cases_by_report().filter(|(_, case)| case.is_red()), self.ids);
        red.map(move |(report, case)| (report.scope(case).owner(), case.name(ids)))
    }
}

/// Why a driver cannot do what is asked, to follow "because".
pub type Obstacle = String;

pub trait Driver: Sync {
    fn name(&self) -> &'static str;

    /// How many of the first `words` name this runner, if they do. The first is a bare name.
    fn recognise(&self, words: &[&str]) -> Option<usize>;

    /// Whether variables alone are enough to get its results.
    fn needs_no_arguments(&self) -> bool {
        false
    }

    /// Whether its results can come only from the command that was given our arguments, and never
    /// from an earlier one in the same script.
    fn needs_arguments_to_report(&self) -> bool {
        false
    }

    /// The exit code that says no more than that tests failed.
    fn failure_code(&self) -> i64 {
        1
    }

    /// The flags and subcommands with which it never ends by itself.
    fn endless_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Makes the runner write its results, and go on to the end if the context says so.
    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle>;

    /// Narrows a prepared launch to the failures.
    fn narrow(
        &self,
        launch: &mut Launch,
        context: AttemptContext,
        failed: Failed,
    ) -> Result<(), Obstacle>;

    /// Whether a `failure` that is listed as a test is one of the group that `test` is in. Such an
    /// entry is never listed as passed.
    fn stands_for(&self, _class: &str, _failure: &str, _test: &str) -> bool {
        false
    }

    /// For a runner without a hook: the files that a hook would have written, by name.
    fn translate(&self, _context: AttemptContext) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Adds what its hook's notes, if it has any, do not say.
    fn review(&self, _ended: Ended, _findings: &mut Findings) {}
}
