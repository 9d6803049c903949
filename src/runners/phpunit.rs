//! PHPUnit.

use super::quirks::Quirks;

pub struct Phpunit;

impl Quirks for Phpunit {
    /// A failure's text opens with the test's own name, and closes with its file.
    fn is_boilerplate(&self, line: &str, test_name: &str) -> bool {
        line.rsplit_once("::").is_some_and(|(_, name)| name == test_name)
            || line.rsplit_once(".php:").is_some_and(|(_, number)| number.parse::<u32>().is_ok())
    }
}
