//! PHPUnit.

mod driver;

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    // A failure's text opens with the test's own name, and closes with its file.
    is_boilerplate: |line, test_name| {
        line.rsplit_once("::").is_some_and(|(_, name)| name == test_name)
            || line.rsplit_once(".php:").is_some_and(|(_, number)| number.parse::<u32>().is_ok())
    },
    ..Quirks::NONE
};
