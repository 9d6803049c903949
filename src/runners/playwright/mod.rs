//! Playwright.

mod driver;

use super::quirks::{Quirks, Repeat};

const SCRIPTS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    // It names each suite after its file.
    wrote_suite: |header| header.root_has_id_and_name && is_script(header.name),
    repeat: Repeat::OtherTest,
    hostname_is_project: true,
    is_heading,
    // Up to 1.57, the message is `a.spec.js:1:42 pays`: where the test is, and its title.
    hides_cause: |message| starts_with_position(message) && !message.contains('\n'),
    is_filler: |line| {
        let repeats_title = starts_with_position(line) && line.contains(" > ");
        let is_titled = line.split(" › ").take(2).any(starts_with_position) && is_heading(line);
        repeats_title || is_titled || line.starts_with("[[ATTACHMENT|")
    },
    // `> 4 |   expect(sum).toBe(2)`
    quotes_source: |line| {
        let number = line.trim_start_matches(['>', ' ']).split_once(" |");
        number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    },
    ..Quirks::NONE
};

/// `a.test.js:4:3 › math › adds`, whose path starts at Playwright's own test folder.
fn is_heading(line: &str) -> bool {
    line.contains(" › ")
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
