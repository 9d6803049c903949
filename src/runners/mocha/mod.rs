//! mocha, and the report of mocha-junit-reporter.

mod driver;

use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    wrote_suite: |header| matches!(header.name, "Mocha Tests" | "Root Suite"),
    // Under Cypress.
    root_suite: Some("Root Suite"),
    repeat: Repeat::OtherTest,
    exits_with_failure_count: true,
    ..Quirks::NONE
};
