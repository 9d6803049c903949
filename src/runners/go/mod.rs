//! `go test`, through gotestsum or go-junit-report.

mod console;
mod driver;
mod event;
mod names;
mod packages;
mod race;

pub use event::Event;
pub use names::enclosing_tests;
pub use race::{data_race, says_data_race};

use super::driver::Driver;
use super::frame::{Frame, Lookup, contains_any};
use super::quirks::{Quirks, Symptoms};
use crate::model::{Code, Runner};

// What Go prints when a test binary dies, and leaves the rest of its tests unrun.
const PANIC: &str = "\npanic: ";
const FATAL: &str = "\nfatal error: ";
const GOROUTINE: &str = "\ngoroutine ";

pub struct Go;

impl Quirks for Go {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    fn is_placeholder(&self, message: &str) -> bool {
        ["failed", "runtime error", "build error"].iter().any(|m| m.eq_ignore_ascii_case(message))
    }

    fn is_boilerplate(&self, line: &str, _: &str) -> bool {
        ["=== ", "--- FAIL", "--- PASS", "--- SKIP"].iter().any(|start| line.starts_with(start))
    }

    fn starts_trace(&self, line: &str) -> bool {
        line.starts_with("goroutine ") && line.ends_with("]:")
    }

    fn may_only_echo_subtests(&self, message: &str) -> bool {
        message == "Failed"
    }

    fn signs(&self) -> &'static [&'static str] {
        &[PANIC, FATAL, GOROUTINE]
    }

    fn problem(&self, symptoms: &Symptoms) -> Option<(Code, &'static str)> {
        let Symptoms { runner, fault, signs } = symptoms;
        let died = (signs.contains(&PANIC) || signs.contains(&FATAL)) && signs.contains(&GOROUTINE);
        (died && !fault.is_skip && matches!(runner, Runner::Go | Runner::Unknown))
            .then_some((Code::Interrupted, "a panic or time-out ended the Go test binary, in"))
    }

    /// `cart_test.go:6: wrong sum`, which names a file of the test's own package.
    fn frame(&self, line: &str, package: &str) -> Option<Frame> {
        line.split_once(':').filter(|(path, _)| path.ends_with(".go"))?;
        let frame = Frame::starting(line)?;
        (!frame.path.contains('/')).then(|| Frame {
            path: format!("{package}/{}", frame.path),
            lookup: Lookup::ImportPath,
            ..frame
        })
    }

    fn is_library(&self, path: &str) -> bool {
        // A project may have a `src/runtime` of its own. Go's lies in a folder named after Go.
        let is_go = |folder: &str| {
            folder.strip_prefix("go").is_some_and(|rest| {
                !rest.contains(char::is_alphabetic) || ["lang", "root"].contains(&rest)
            })
        };
        let root = path.split_once("/src/runtime/").or_else(|| path.split_once("/src/testing/"));
        path.ends_with(".go")
            && (contains_any(path, &["/pkg/mod/", "/usr/local/go/"])
                || root.is_some_and(|(root, _)| {
                    !root.contains("/src/") && root.split(['/', '-']).any(is_go)
                }))
    }

    fn property(&self) -> Option<&'static str> {
        Some("go.version")
    }

    /// gotestsum counts each line that the compiler printed.
    fn root_counts_warnings(&self) -> bool {
        true
    }
}
