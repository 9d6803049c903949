//! CMake's CTest.

mod driver;

use super::driver::Driver;
use super::quirks::{Quirks, Symptoms};
use crate::model::Code;

const CANNOT_START: [&str; 5] = [
    "Unable to find executable",
    "Required Files Missing",
    "Missing Configuration",
    "Failed to change working directory",
    "Insufficient resources",
];

pub struct Ctest;

impl Quirks for Ctest {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    /// It reports a test that it could not start as skipped.
    fn problem(&self, symptoms: &Symptoms) -> Option<(Code, &'static str)> {
        let fault = symptoms.fault;
        (fault.is_skip && CANNOT_START.contains(&fault.message.original()))
            .then_some((Code::NotRun, "CTest could not find what it needs to run"))
    }

    fn follows_a_failure(&self, message: &str) -> bool {
        message == driver::FIXTURE_FAILED
    }
}
