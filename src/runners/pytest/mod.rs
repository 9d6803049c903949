//! pytest, and Python's traces.

mod driver;

use super::frame::{Frame, contains_any};
use super::quirks::{Quirks, Repeat, Symptoms};
use crate::model::{Code, Runner};

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    wrote_suite: |header| {
        // `junit_suite_name` changes the name, but no other runner writes this order.
        let order =
            ["name", "errors", "failures", "skipped", "tests", "time", "timestamp", "hostname"];
        matches!(header.name, "pytest" | "pytest tests") || (header.has_attributes)(&order)
    },
    repeat: Repeat::SameTest,
    line_offset: 1,
    nameless_case_is_unfinished: true,
    spelled_escapes: &["#x1B["],
    is_placeholder: |message| message.eq_ignore_ascii_case("collection failure"),
    problem: |symptoms| {
        let Symptoms { runner, fault, .. } = symptoms;
        let stopped = match fault.message.original() {
            "collection failure" => matches!(runner, Runner::Pytest | Runner::Unknown),
            "internal error" => *runner == Runner::Pytest,
            _ => false,
        };
        (stopped && !fault.is_skip)
            .then_some((Code::Interrupted, "pytest stopped before it could run the tests, at"))
    },
    // `File "tests/a.py", line 3, in test_add`
    frame: |line, _| {
        let (path, rest) = line.strip_prefix("File \"")?.split_once("\", line ")?;
        Frame::new(path, rest.split(',').next()?)
    },
    lists_innermost_last: |path| path.ends_with(".py"),
    is_library: |path| {
        contains_any(path, &["site-packages/", "dist-packages/", "/lib/python2", "/lib/python3"])
    },
    hides_cause: |message| {
        matches!(message, "test failure" | "test setup failure" | "test teardown failure")
    },
    is_filler: |line| line == "Traceback (most recent call last):",
    marked_error: |line| line.strip_prefix("E   "),
    // As pytest-dependency, pytest-depends and the recipe for incremental tests say it.
    follows_a_failure: |message| contains_any(message, &[" depends on ", "previous test failed"]),
    ..Quirks::NONE
};
