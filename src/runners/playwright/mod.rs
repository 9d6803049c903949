//! Playwright.

mod driver;

use super::driver::Driver;
use super::quirks::{Quirks, Repeat, SuiteHeader};

const SCRIPTS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

pub struct Playwright;

impl Quirks for Playwright {
    fn driver(&self) -> Option<&'static Driver> {
        Some(&driver::DRIVER)
    }

    /// It names each suite after its file.
    fn wrote_suite(&self, header: &SuiteHeader) -> bool {
        header.root_has_id_and_name && is_script(header.name)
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

    /// Up to 1.57, the message is `a.spec.js:1:42 pays`: where the test is, and its title.
    fn hides_cause(&self, message: &str) -> bool {
        starts_with_position(message) && !message.contains('\n')
    }

    fn is_filler(&self, line: &str) -> bool {
        let repeats_title = starts_with_position(line) && line.contains(" > ");
        let is_heading =
            line.split(" › ").take(2).any(starts_with_position) && self.is_heading(line);
        repeats_title || is_heading || line.starts_with("[[ATTACHMENT|")
    }

    /// `> 4 |   expect(sum).toBe(2)`
    fn quotes_source(&self, line: &str) -> bool {
        let number = line.trim_start_matches(['>', ' ']).split_once(" |");
        number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    }
}

fn is_script(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| SCRIPTS.contains(&extension))
}

/// Whether it starts like `login page.spec.js:1:42`.
fn starts_with_position(text: &str) -> bool {
    let mut parts = text.splitn(3, ':');
    let is_number =
        |part: &str| part.split(' ').next().is_some_and(|word| word.parse::<u32>().is_ok());
    parts.next().is_some_and(is_script)
        && parts.next().is_some_and(is_number)
        && parts.next().is_some_and(is_number)
}
