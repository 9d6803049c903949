//! vitest.

mod driver;

use super::driver::Driver;
use super::frame::Frame;
use super::node::call_site;
use super::quirks::{Quirks, Repeat, SuiteHeader};

pub struct Vitest;

impl Quirks for Vitest {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        header.name == "vitest tests"
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }

    /// `❯ add tests/a.test.js:4:26`
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        Frame::parse(call_site(line.strip_prefix("❯ ")?)?)
    }

    fn classname_is_file(&self) -> bool {
        true
    }
}
