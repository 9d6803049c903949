//! jest, through jest-junit.

mod driver;

use super::driver::Driver;
use super::quirks::{Quirks, Repeat, SuiteHeader};

pub struct Jest;

impl Quirks for Jest {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        header.name == "jest tests"
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }
}
