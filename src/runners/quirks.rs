//! What there is to know about a runner. Each runner's file overrides only what applies to it.

use std::ops::Range;

use super::driver::Driver;
use super::frame::Frame;
use crate::model::{Code, Fault, Runner};

/// What a second case with the same id means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    /// It may be a retry, if the user says so.
    Unknown,
    /// The same test again: a retry, or an error in its teardown.
    SameTest,
    /// Another test that has the same title.
    OtherTest,
}

/// What the start of a suite gives away about its runner.
pub struct SuiteHeader<'a> {
    pub name: &'a str,
    /// The report's root has both an `id` and a `name`, even if they are empty.
    pub root_has_id_and_name: bool,
    /// Whether it has just these attributes, in this order.
    pub has_attributes: &'a dyn Fn(&[&str]) -> bool,
}

/// A failure, and the passes of its id in a rerun.
pub struct Repeated<'a> {
    pub name: &'a str,
    /// How many cases have the id in the run, and in the rerun.
    pub cases: [usize; 2],
}

/// A fault, with what else may show that the whole run went wrong.
pub struct Symptoms<'a> {
    pub runner: Runner,
    pub fault: &'a Fault,
    /// Which of the [`Quirks::signs`] its text held, even where it was cut.
    pub signs: &'a [&'static str],
}

pub trait Quirks: Sync {
    /// How `run` starts it, if it can.
    fn driver(&self) -> Option<&'static Driver> {
        None
    }

    // How the runner is recognised.

    fn wrote_suite(&self, _header: &SuiteHeader) -> bool {
        false
    }

    /// The classname that it gives every case, which is then left out of ids.
    fn constant_classname(&self) -> Option<&'static str> {
        None
    }

    /// The name of a property that only its suites have.
    fn property(&self) -> Option<&'static str> {
        None
    }

    // These apply where the runner was recognised.

    /// The `errors` of a report's root also count warnings, so only the exit code can tell.
    fn root_counts_warnings(&self) -> bool {
        false
    }

    /// It exits with its number of failures, which may look like the code of a signal.
    fn exits_with_failure_count(&self) -> bool {
        false
    }

    fn repeat(&self) -> Repeat {
        Repeat::Unknown
    }

    /// What a suite's name says of where its tests were built. Either may be empty.
    fn assembly_and_framework<'s>(&self, _suite: &'s str) -> (&'s str, &'s str) {
        ("", "")
    }

    /// Whether what passed in the rerun may be another test with the same id.
    fn may_be_other_test(&self, _repeated: &Repeated) -> bool {
        false
    }

    /// A suite's `hostname` is a project, such as a browser, and not a machine.
    fn hostname_is_project(&self) -> bool {
        false
    }

    /// A case's classname is the path of its file.
    fn classname_is_file(&self) -> bool {
        false
    }

    /// What to add to a case's `line`, so that it counts from 1.
    fn line_offset(&self) -> u32 {
        0
    }

    /// A case with no name and no outcome is an attempt that never ended.
    fn nameless_case_is_unfinished(&self) -> bool {
        false
    }

    // The rest are tried on every report, since most reports do not say who wrote them.

    /// How it spells out the start of a colour code, which XML cannot hold. Each holds a `#`.
    fn spelled_escapes(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a message is the same whatever went wrong.
    ///
    /// Recordings store a hash that depends on this and the next two methods, so they must not
    /// change. Add to [`Self::hides_cause`] and [`Self::is_filler`] instead.
    fn is_placeholder(&self, _message: &str) -> bool {
        false
    }

    /// Whether a line of a failure's text is the runner's own, and says nothing of the cause.
    fn is_boilerplate(&self, _line: &str, _test_name: &str) -> bool {
        false
    }

    /// Whether only a stack trace follows this line.
    fn starts_trace(&self, _line: &str) -> bool {
        false
    }

    /// Whether a message leaves the cause to the failure's text, or to the test's output.
    fn hides_cause(&self, _message: &str) -> bool {
        false
    }

    /// Whether a line of such a text or output says nothing of the cause.
    fn is_filler(&self, _line: &str) -> bool {
        false
    }

    /// Whether a line quotes the source code around a failure, and so ends its cause.
    fn quotes_source(&self, _line: &str) -> bool {
        false
    }

    /// Whether a failure with this message and no other words may only stand for its subtests.
    fn may_only_echo_subtests(&self, _message: &str) -> bool {
        false
    }

    /// Whether this skip marks a test that is allowed to fail.
    fn allows_failure(&self, _skip: &Fault) -> bool {
        false
    }

    /// The same, but only where the suite's header does not count the failure.
    fn may_allow_failure(&self, _skip: &Fault) -> bool {
        false
    }

    /// Whether a skip's message says that the test needs another one, which failed.
    fn follows_a_failure(&self, _message: &str) -> bool {
        false
    }

    /// Whether a case of this name sets up or tears down the suite, and is no test.
    fn is_hook(&self, _name: &str) -> bool {
        false
    }

    /// The parts of an id that change from run to run by themselves.
    fn changing_parts(&self, _id: &str) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// Whether this comment in a report says that some test failed.
    fn comment_counts_failures(&self, _comment: &str) -> bool {
        false
    }

    /// Pieces of text to look for in the whole of a failure, for [`Self::problem`].
    fn signs(&self) -> &'static [&'static str] {
        &[]
    }

    /// What a fault shows to be wrong with the run. The test's id will end the sentence.
    fn problem(&self, _symptoms: &Symptoms) -> Option<(Code, &'static str)> {
        None
    }

    /// Reads one line of its stack traces. `owner` is the test's class or package.
    fn frame(&self, _line: &str, _owner: &str) -> Option<Frame> {
        None
    }

    /// Whether a line starts like a frame, but only introduces the failure.
    fn is_heading(&self, _line: &str) -> bool {
        false
    }

    /// Whether a trace through this file lists the innermost frame last.
    fn lists_innermost_last(&self, _path: &str) -> bool {
        false
    }

    /// Whether a frame's file belongs to the language, or to a dependency.
    fn is_library(&self, _path: &str) -> bool {
        false
    }
}
