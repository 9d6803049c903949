//! All that is particular to one runner. To teach the reader another, add to this file.

use crate::model::{Code, Fault, Role, Signature};
use crate::text::clip;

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

#[derive(Debug, PartialEq)]
pub struct Dialect {
    pub name: &'static str,
    pub repeat: Repeat,
    /// A suite's `hostname` is a project, such as a browser, and not a machine.
    pub hostname_is_project: bool,
    /// What to add to a `line` attribute, so that it counts from 1.
    pub line_offset: u32,
    /// A case with no name and no outcome is an attempt that never ended.
    pub nameless_is_unfinished: bool,
}

pub const UNKNOWN: Dialect = Dialect {
    name: "",
    repeat: Repeat::Unknown,
    hostname_is_project: false,
    line_offset: 0,
    nameless_is_unfinished: false,
};

const fn titled(name: &'static str) -> Dialect {
    Dialect { name, repeat: Repeat::OtherTest, ..UNKNOWN }
}

const JEST: Dialect = titled("jest");
const MOCHA: Dialect = titled("mocha");
const NODE: Dialect = titled("node");
const RSPEC: Dialect = titled("rspec");
const VITEST: Dialect = titled("vitest");
const PLAYWRIGHT: Dialect = Dialect { hostname_is_project: true, ..titled("playwright") };
const PYTEST: Dialect = Dialect {
    name: "pytest",
    repeat: Repeat::SameTest,
    line_offset: 1,
    nameless_is_unfinished: true,
    ..UNKNOWN
};

impl Dialect {
    /// The dialect inside a suite of this name. `in_labelled_root` says that the root has both
    /// an `id` and a `name`, which Playwright writes even when they are empty.
    pub fn of_suite(&'static self, name: &str, in_labelled_root: bool) -> &'static Self {
        let script = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
        let is_script = name.rsplit_once('.').is_some_and(|(_, end)| script.contains(&end));
        match name {
            _ if *self != UNKNOWN => self,
            "pytest" | "pytest tests" => &PYTEST,
            "jest tests" => &JEST,
            "vitest tests" => &VITEST,
            "Mocha Tests" | "Root Suite" => &MOCHA,
            // Parallel workers add their number.
            _ if name.trim_end_matches(|c: char| c.is_ascii_digit()) == "rspec" => &RSPEC,
            _ if in_labelled_root && is_script => &PLAYWRIGHT,
            _ => self,
        }
    }

    /// The dialect of one case, and its classname if that tells tests apart.
    pub fn of_case<'a>(&'static self, classname: &'a str) -> (&'static Self, &'a str) {
        if classname == "test" && *self == UNKNOWN { (&NODE, "") } else { (self, classname) }
    }

    /// What a fault shows to be wrong with the whole run. `signs` follows [`CRASH_SIGNS`].
    pub fn problem(&self, fault: &Fault, signs: [bool; 3]) -> Option<(Code, &'static str)> {
        let [panic, fatal, goroutines] = signs;
        match (fault.role, fault.message.as_str()) {
            (Role::Skip, "Unable to find executable" | "Required Files Missing") => {
                Some((Code::NotRun, "CTest could not find what it needs to run"))
            }
            (Role::Failure, "collection failure" | "internal error") if *self == PYTEST => {
                Some((Code::Interrupted, "pytest stopped before it could run the tests, at"))
            }
            (Role::Failure, _) if (panic || fatal) && goroutines && *self == UNKNOWN => {
                Some((Code::Interrupted, "a panic or time-out ended the Go test binary, in"))
            }
            _ => None,
        }
    }
}

/// What Go prints when a test binary dies, and leaves the rest of its tests unrun.
pub const CRASH_SIGNS: [&str; 3] = ["\npanic: ", "\nfatal error: ", "\ngoroutine "];

/// Whether a skip of this `type` outweighs a failure: Node lets a todo test fail.
pub fn is_expected_to_fail(skip_type: &str) -> bool {
    skip_type == "todo"
}

/// Whether this is Node's closing comment, and counts failures. A parent test that fails while
/// its subtests pass leaves no other trace.
pub fn comment_counts_failures(comment: &str) -> bool {
    let count = comment.trim().strip_prefix("fail ");
    count.is_some_and(|count| count.parse::<u64>().is_ok_and(|count| count > 0))
}

/// Builds a fault from what the runner wrote, and finds the words that give its cause.
pub fn fault(role: Role, kind: String, message: String, details: String, test: &str) -> Fault {
    let mut words = String::new();
    if says_nothing(&message) && role != Role::Skip {
        let lines = details.lines().map(str::trim);
        let lines = lines.take_while(|line| !starts_trace(line));
        let lines: Vec<_> = lines.filter(|line| !is_framing(line, test)).collect();
        words = lines.join("\n");
    }
    let has_no_complaint = message == "Failed" && words.is_empty();
    if words.is_empty() && message.is_empty() && details.is_empty() && role != Role::Skip {
        words.clone_from(&kind);
    }
    let message = match details.lines().next() {
        Some(first) if message.is_empty() => clip(first.trim_end(), 1 << 10).into_owned(),
        _ => message,
    };
    let signature = match if words.is_empty() { &message } else { &words } {
        // A bare number, such as an index, would match any other.
        text if !text.contains(char::is_alphabetic) => Signature::of(&format!("{kind} {text}")),
        text => Signature::of(text),
    };
    Fault {
        role,
        kind,
        signature,
        cause_in_body: if words == message {
            String::new()
        } else {
            clip(&words, 500).into_owned()
        },
        message,
        details,
        has_no_complaint,
    }
}

/// Whether a message would be the same whatever went wrong.
fn says_nothing(message: &str) -> bool {
    let constants =
        ["", "failed", "test failed", "runtime error", "build error", "collection failure"];
    constants.iter().any(|constant| constant.eq_ignore_ascii_case(message))
        || is_panic_header(message) && !message.contains('\n')
}

fn is_panic_header(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ") && !line.contains(" at '")
}

/// Whether a line is the runner's own, and not about the failure.
fn is_framing(line: &str, test: &str) -> bool {
    let go = ["=== ", "--- FAIL", "--- PASS", "--- SKIP"];
    line.is_empty()
        || go.iter().any(|start| line.starts_with(start))
        || is_panic_header(line)
        || line.starts_with("note: run with `RUST_BACKTRACE")
        // A stack frame. Later lines may still name the underlying cause.
        || line.starts_with("at ") && line.ends_with(|c: char| c == ')' || c.is_ascii_digit())
        // PHPUnit opens with the test's own name, and closes with its file.
        || line.rsplit_once("::").is_some_and(|(_, name)| name == test)
        || line.rsplit_once(".php:").is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

fn starts_trace(line: &str) -> bool {
    line.starts_with("goroutine ") && line.ends_with("]:") || line == "stack backtrace:"
}
