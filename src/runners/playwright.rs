//! Playwright.

use super::quirks::{Quirks, Repeat, SuiteHeader};

const SCRIPTS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

pub struct Playwright;

impl Quirks for Playwright {
    /// It names each suite after its file.
    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        let is_script = header.name.rsplit_once('.').is_some_and(|(_, end)| SCRIPTS.contains(&end));
        header.root_has_id_and_name && is_script
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }

    fn hostname_is_project(&self) -> bool {
        true
    }

    /// `a.test.js:4:3 › math › adds`, whose path starts at Playwright's own test folder.
    fn is_heading(&self, line: &str) -> bool {
        line.contains(" › ")
    }
}
