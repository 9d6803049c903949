//! cargo-nextest, and Rust's panics.

mod driver;

use super::driver::Driver;
use super::frame::{Frame, contains_any};
use super::quirks::Quirks;

pub struct Nextest;

impl Quirks for Nextest {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    fn is_placeholder(&self, message: &str) -> bool {
        message.eq_ignore_ascii_case("test failed")
            || is_panic_header(message) && !message.contains('\n')
    }

    fn is_boilerplate(&self, line: &str, _: &str) -> bool {
        is_panic_header(line) || line.starts_with("note: run with `RUST_BACKTRACE")
    }

    fn starts_trace(&self, line: &str) -> bool {
        line == "stack backtrace:"
    }

    /// `thread 'adds' panicked at src/lib.rs:4:26:`
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        let (_, rest) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
        Frame::parse(rest.rsplit("', ").next()?)
    }

    fn is_library(&self, path: &str) -> bool {
        contains_any(path, &["/.cargo/", "/.rustup/", "/rustc/"])
    }

    /// The second is cargo2junit's, which goes on with the test's path.
    fn hides_cause(&self, message: &str) -> bool {
        let only_names_test = message
            .strip_prefix("failed ")
            .is_some_and(|path| path.contains("::") && !path.contains(' '));
        message.starts_with("process aborted with signal ") || only_names_test
    }
}

/// Before Rust 1.73 this line also held the panic's message, in quotes, and so said something.
fn is_panic_header(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ") && !line.contains(" at '")
}
