//! pytest, and Python's traces.

mod driver;

use super::driver::Driver;
use super::frame::{Frame, contains_any};
use super::quirks::{Quirks, Repeat, SuiteHeader, Symptoms};
use crate::model::{Code, Runner};

pub struct Pytest;

impl Quirks for Pytest {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        // `junit_suite_name` changes the name, but no other runner writes this order.
        let order =
            ["name", "errors", "failures", "skipped", "tests", "time", "timestamp", "hostname"];
        matches!(header.name, "pytest" | "pytest tests") || (header.has_attributes)(&order)
    }

    fn repeat(&self) -> Repeat {
        Repeat::SameTest
    }

    fn line_offset(&self) -> u32 {
        1
    }

    fn nameless_case_is_unfinished(&self) -> bool {
        true
    }

    fn spelled_escapes(&self) -> &'static [&'static str] {
        &["#x1B["]
    }

    fn is_placeholder(&self, message: &str) -> bool {
        message.eq_ignore_ascii_case("collection failure")
    }

    fn problem(&self, symptoms: &Symptoms) -> Option<(Code, &'static str)> {
        let Symptoms { runner, fault, .. } = symptoms;
        let stopped = match fault.message.original() {
            "collection failure" => matches!(runner, Runner::Pytest | Runner::Unknown),
            "internal error" => *runner == Runner::Pytest,
            _ => false,
        };
        (stopped && !fault.is_skip)
            .then_some((Code::Interrupted, "pytest stopped before it could run the tests, at"))
    }

    /// `File "tests/a.py", line 3, in test_add`
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        let (path, rest) = line.strip_prefix("File \"")?.split_once("\", line ")?;
        Frame::new(path, rest.split(',').next()?)
    }

    fn lists_innermost_last(&self, path: &str) -> bool {
        path.ends_with(".py")
    }

    fn is_library(&self, path: &str) -> bool {
        contains_any(path, &["site-packages/", "dist-packages/", "/lib/python2", "/lib/python3"])
    }

    fn hides_cause(&self, message: &str) -> bool {
        matches!(message, "test failure" | "test setup failure" | "test teardown failure")
    }

    fn is_filler(&self, line: &str) -> bool {
        line == "Traceback (most recent call last):"
    }

    /// As pytest-dependency, pytest-depends and the recipe for incremental tests say it.
    fn follows_a_failure(&self, message: &str) -> bool {
        contains_any(message, &[" depends on ", "previous test failed"])
    }
}
