//! RSpec, and Ruby's traces.

mod driver;

use super::driver::Driver;
use super::frame::{Frame, contains_any};
use super::quirks::{Quirks, Repeat, SuiteHeader};

pub struct Rspec;

impl Quirks for Rspec {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        // Parallel workers add their number.
        header.name.trim_end_matches(|c: char| c.is_ascii_digit()) == "rspec"
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }

    /// `# ./spec/a_spec.rb:5:in 'block'`
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        Frame::starting(line.strip_prefix("# ")?)
    }

    fn is_library(&self, path: &str) -> bool {
        contains_any(path, &["/gems/", "/lib/ruby/"])
    }
}
