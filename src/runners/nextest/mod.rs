//! cargo-nextest, and Rust's panics.

mod driver;

use super::frame::{Frame, contains_any};
use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    is_placeholder: |message| {
        message.eq_ignore_ascii_case("test failed")
            || is_panic_header(message) && !message.contains('\n')
    },
    is_boilerplate: |line, _| {
        is_panic_header(line) || line.starts_with("note: run with `RUST_BACKTRACE")
    },
    starts_trace: |line| line == "stack backtrace:",
    // `thread 'adds' panicked at src/lib.rs:4:26:`
    frame: |line, _| {
        let (_, rest) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
        Frame::parse(rest.rsplit("', ").next()?)
    },
    is_library: |path| contains_any(path, &["/.cargo/", "/.rustup/", "/rustc/"]),
    // The second is cargo2junit's, which goes on with the test's path.
    hides_cause: |message| {
        let only_names_test = message
            .strip_prefix("failed ")
            .is_some_and(|path| path.contains("::") && !path.contains(' '));
        message.starts_with("process aborted with signal ") || only_names_test
    },
    ..Quirks::NONE
};

/// Before Rust 1.73 this line also held the panic's message, in quotes, and so said something.
fn is_panic_header(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ") && !line.contains(" at '")
}
