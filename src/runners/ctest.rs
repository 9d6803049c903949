//! CMake's CTest.

use super::quirks::{Quirks, Symptoms};
use crate::model::Code;

pub struct Ctest;

impl Quirks for Ctest {
    /// It reports a test that it could not start as skipped.
    fn problem(&self, symptoms: &Symptoms) -> Option<(Code, &'static str)> {
        let fault = symptoms.fault;
        let lacks =
            matches!(&*fault.message, "Unable to find executable" | "Required Files Missing");
        (lacks && fault.is_skip)
            .then_some((Code::NotRun, "CTest could not find what it needs to run"))
    }

    fn follows_a_failure(&self, message: &str) -> bool {
        message == "Fixture dependency failed"
    }
}
