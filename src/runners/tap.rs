//! Any runner that writes TAP.

use super::quirks::{Quirks, Repeat, Repeated};

pub struct Tap;

impl Quirks for Tap {
    /// A description is often that of an assertion, such as "should be equal".
    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }

    /// A report names no file, and a rerun of some tests numbers them anew.
    fn may_be_other_test(&self, &Repeated { name, cases: [before, again] }: &Repeated) -> bool {
        again < before || name.parse::<usize>().is_ok()
    }
}
