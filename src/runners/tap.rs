//! Any runner that writes TAP.

use super::quirks::{Quirks, Repeat, Repeated};

pub const QUIRKS: Quirks = Quirks {
    // A description is often that of an assertion, such as "should be equal".
    repeat: Repeat::OtherTest,
    // A report names no file, and a rerun of some tests numbers them anew.
    may_be_other_test: |&Repeated { name, cases: [before, again] }| {
        again < before || name.parse::<usize>().is_ok()
    },
    ..Quirks::NONE
};
