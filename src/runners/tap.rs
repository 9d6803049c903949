//! Any runner that writes TAP.

use super::quirks::{Quirks, Repeat};

pub struct Tap;

impl Quirks for Tap {
    /// A description is often that of an assertion, such as "should be equal".
    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }
}
