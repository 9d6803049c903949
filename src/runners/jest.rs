//! jest, through jest-junit.

use super::quirks::{Quirks, Repeat, SuiteHeader};

pub struct Jest;

impl Quirks for Jest {
    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        header.name == "jest tests"
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }
}
