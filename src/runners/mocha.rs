//! mocha, through mocha-junit-reporter.

use super::quirks::{Quirks, Repeat, SuiteHeader};

pub struct Mocha;

impl Quirks for Mocha {
    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        matches!(header.name, "Mocha Tests" | "Root Suite")
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }

    fn exits_with_failure_count(&self) -> bool {
        true
    }
}
