//! vitest.

mod driver;

use super::frame::Frame;
use super::node::call_site;
use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    wrote_suite: |header| header.name == "vitest tests",
    repeat: Repeat::OtherTest,
    // `❯ add tests/a.test.js:4:26`
    frame: |line, _| Frame::parse(call_site(line.strip_prefix("❯ ")?)?),
    classname_is_file: true,
    ..Quirks::NONE
};
