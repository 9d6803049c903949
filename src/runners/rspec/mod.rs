//! RSpec, and Ruby's traces.

mod driver;

use super::frame::{Frame, contains_any};
use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    wrote_suite: |header| {
        // Parallel workers add their number.
        header.name.trim_end_matches(|c: char| c.is_ascii_digit()) == "rspec"
    },
    repeat: Repeat::OtherTest,
    // `# ./spec/a_spec.rb:5:in 'block'`
    frame: |line, _| Frame::starting(line.strip_prefix("# ")?),
    is_library: |path| contains_any(path, &["/gems/", "/lib/ruby/"]),
    ..Quirks::NONE
};
