//! `go test`, through gotestsum or go-junit-report.

mod console;
mod driver;
mod event;
mod gotestsum;
mod names;
mod order;
mod packages;
mod race;

pub use event::Event;
pub use names::enclosing_tests;
pub use race::{data_race, says_data_race};

use super::frame::{Frame, Lookup, contains_any};
use super::quirks::{Quirks, Symptoms};
use crate::model::{Code, Runner};

// What Go prints when a test binary dies, and leaves the rest of its tests unrun.
const PANIC: &str = "\npanic: ";
const FATAL: &str = "\nfatal error: ";
const GOROUTINE: &str = "\ngoroutine ";

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER, &gotestsum::DRIVER],
    is_placeholder: |message| {
        ["failed", "runtime error", "build error"].iter().any(|m| m.eq_ignore_ascii_case(message))
    },
    is_boilerplate: |line, _| {
        ["=== ", "--- FAIL", "--- PASS", "--- SKIP"].iter().any(|start| line.starts_with(start))
    },
    starts_trace: |line| line.starts_with("goroutine ") && line.ends_with("]:"),
    may_only_echo_subtests: |message| message == "Failed",
    signs: &[PANIC, FATAL, GOROUTINE],
    problem: |symptoms| {
        let Symptoms { runner, fault, signs } = symptoms;
        let died = (signs.contains(&PANIC) || signs.contains(&FATAL)) && signs.contains(&GOROUTINE);
        (died && !fault.is_skip && matches!(runner, Runner::Go | Runner::Unknown))
            .then_some((Code::Interrupted, "a panic or time-out ended the Go test binary, in"))
    },
    // `cart_test.go:6: wrong sum`, which names a file of the test's own package.
    frame: |line, package| {
        line.split_once(':').filter(|(path, _)| path.ends_with(".go"))?;
        let frame = Frame::starting(line)?;
        (!frame.path.contains('/')).then(|| Frame {
            path: format!("{package}/{}", frame.path),
            lookup: Lookup::ImportPath,
            ..frame
        })
    },
    is_library: |path| {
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
    },
    property: Some("go.version"),
    // gotestsum counts each line that the compiler printed.
    root_counts_warnings: true,
    ..Quirks::NONE
};
