//! Any runner that writes TAP.

use super::karma::BROWSERS;
use super::quirks::{Quirks, Repeat, Repeated};

pub const QUIRKS: Quirks = Quirks {
    // A description is often that of an assertion, such as "should be equal".
    repeat: Repeat::OtherTest,
    // A report names no file, and a rerun of some tests numbers them anew.
    may_be_other_test: |&Repeated { name, cases: [before, again] }| {
        again < before || name.parse::<usize>().is_ok()
    },
    // The version in testem's `Chrome 131.0 - sorts by author`.
    changing_parts: |id| {
        let version = || {
            BROWSERS.iter().find(|browser| id.starts_with(*browser))?;
            let (browser, version) = id.split_once(" - ")?.0.rsplit_once(' ')?;
            let is_version = version.contains('.')
                && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            (is_version && !browser.contains("::"))
                .then(|| browser.len() + 1..browser.len() + 1 + version.len())
        };
        Vec::from_iter(version())
    },
    ..Quirks::NONE
};
