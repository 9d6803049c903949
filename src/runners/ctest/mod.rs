//! CMake's CTest.

mod driver;

use super::quirks::Quirks;
use crate::model::Code;

const CANNOT_START: [&str; 5] = [
    "Unable to find executable",
    "Required Files Missing",
    "Missing Configuration",
    "Failed to change working directory",
    "Insufficient resources",
];

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    // It reports a test that it could not start as skipped.
    problem: |symptoms| {
        let fault = symptoms.fault;
        (fault.is_skip && CANNOT_START.contains(&fault.message.original()))
            .then_some((Code::NotRun, "CTest could not find what it needs to run"))
    },
    follows_a_failure: |message| message == driver::FIXTURE_FAILED,
    ..Quirks::NONE
};
