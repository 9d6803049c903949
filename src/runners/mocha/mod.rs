//! mocha, through mocha-junit-reporter.

use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks = Quirks {
    wrote_suite: |header| matches!(header.name, "Mocha Tests" | "Root Suite"),
    repeat: Repeat::OtherTest,
    exits_with_failure_count: true,
    ..Quirks::NONE
};
