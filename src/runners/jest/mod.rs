//! jest, through jest-junit.

mod driver;

use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    wrote_suite: |header| header.name == "jest tests",
    repeat: Repeat::OtherTest,
    ..Quirks::NONE
};
