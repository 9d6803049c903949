//! What there is to know about a runner. Each runner's file gives only what applies to it.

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

pub struct Quirks {
    /// How `run` starts it, if it can.
    pub drivers: &'static [&'static Driver],

    // How the runner is recognised.
    pub wrote_suite: fn(&SuiteHeader) -> bool,
    /// The classname that it gives every case, which is then left out of ids.
    pub constant_classname: Option<&'static str>,
    /// The name of a property that only its suites have.
    pub property: Option<&'static str>,

    // These apply where the runner was recognised.
    /// The `errors` of a report's root also count warnings, so only the exit code can tell.
    pub root_counts_warnings: bool,
    /// It exits with its number of failures, which may look like the code of a signal.
    pub exits_with_failure_count: bool,
    pub repeat: Repeat,
    /// What a suite's name says of where its tests were built. Either may be empty.
    pub assembly_and_framework: fn(&str) -> (&str, &str),
    /// Whether what passed in the rerun may be another test with the same id.
    pub may_be_other_test: fn(&Repeated) -> bool,
    /// A suite's `hostname` is a project, such as a browser, and not a machine.
    pub hostname_is_project: bool,
    /// A case's classname is the path of its file.
    pub classname_is_file: bool,
    /// The name of the suite that may be the only one to give the file of the suites after it.
    pub root_suite: Option<&'static str>,
    /// What to add to a case's `line`, so that it counts from 1.
    pub line_offset: u32,
    /// A case with no name and no outcome is an attempt that never ended.
    pub nameless_case_is_unfinished: bool,

    // The rest are tried on every report, since most reports do not say who wrote them.
    /// How it spells out the start of a colour code, which XML cannot hold. Each holds a `#`.
    pub spelled_escapes: &'static [&'static str],
    /// Whether a message is the same whatever went wrong.
    ///
    /// Recordings store a hash that depends on this and the next two fields, so they must not
    /// change. Add to [`Self::hides_cause`] and [`Self::is_filler`] instead.
    pub is_placeholder: fn(&str) -> bool,
    /// Whether a line of a failure's text is the runner's own, and says nothing of the cause.
    pub is_boilerplate: fn(line: &str, test_name: &str) -> bool,
    /// Whether only a stack trace follows this line.
    pub starts_trace: fn(&str) -> bool,
    /// Whether a message leaves the cause to the failure's text, or to the test's output.
    pub hides_cause: fn(&str) -> bool,
    /// Whether a line of such a text or output says nothing of the cause.
    pub is_filler: fn(&str) -> bool,
    /// The text of a line that is marked as the error, among the frames of a trace.
    pub marked_error: fn(&str) -> Option<&str>,
    /// Whether a line quotes the source code around a failure, and so ends its cause.
    pub quotes_source: fn(&str) -> bool,
    /// Whether a failure with this message and no other words may only stand for its subtests.
    pub may_only_echo_subtests: fn(&str) -> bool,
    /// Whether this skip marks a test that is allowed to fail.
    pub allows_failure: fn(&Fault) -> bool,
    /// The same, but only where the suite's header does not count the failure.
    pub may_allow_failure: fn(&Fault) -> bool,
    /// Whether a skip's message says that the test needs another one, which failed.
    pub follows_a_failure: fn(&str) -> bool,
    /// Whether a case of this name sets up or tears down the suite, and is no test.
    pub is_hook: fn(&str) -> bool,
    /// Whether a case with this id and fault only fills a report for which a filter left no test.
    pub stands_for_no_test: fn(id: &str, &Fault) -> bool,
    /// The parts of an id that change from run to run by themselves.
    pub changing_parts: fn(&str) -> Vec<Range<usize>>,
    /// Whether this comment in a report says that some test failed.
    pub comment_counts_failures: fn(&str) -> bool,
    /// Pieces of text to look for in the whole of a failure, for [`Self::problem`].
    pub signs: &'static [&'static str],
    /// What a fault shows to be wrong with the run. The test's id will end the sentence.
    pub problem: fn(&Symptoms) -> Option<(Code, &'static str)>,
    /// Reads one line of its stack traces. `owner` is the test's class or package.
    pub frame: fn(line: &str, owner: &str) -> Option<Frame>,
    /// Whether a line starts like a frame, but only introduces the failure.
    pub is_heading: fn(&str) -> bool,
    /// Whether a trace through this file lists the innermost frame last.
    pub lists_innermost_last: fn(&str) -> bool,
    /// Whether a frame's file belongs to the language, or to a dependency.
    pub is_library: fn(&str) -> bool,
}

impl Quirks {
    pub const NONE: Self = Self {
        drivers: &[],
        wrote_suite: |_| false,
        constant_classname: None,
        property: None,
        root_counts_warnings: false,
        exits_with_failure_count: false,
        repeat: Repeat::Unknown,
        assembly_and_framework: |_| ("", ""),
        may_be_other_test: |_| false,
        hostname_is_project: false,
        classname_is_file: false,
        root_suite: None,
        line_offset: 0,
        nameless_case_is_unfinished: false,
        spelled_escapes: &[],
        is_placeholder: |_| false,
        is_boilerplate: |_, _| false,
        starts_trace: |_| false,
        hides_cause: |_| false,
        is_filler: |_| false,
        marked_error: |_| None,
        quotes_source: |_| false,
        may_only_echo_subtests: |_| false,
        allows_failure: |_| false,
        may_allow_failure: |_| false,
        follows_a_failure: |_| false,
        is_hook: |_| false,
        stands_for_no_test: |_, _| false,
        changing_parts: |_| Vec::new(),
        comment_counts_failures: |_| false,
        signs: &[],
        problem: |_| None,
        frame: |_, _| None,
        is_heading: |_| false,
        lists_innermost_last: |_| false,
        is_library: |_| false,
    };
}
