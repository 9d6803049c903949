//! `bun test`. Its traces are read by what is known of Node.

mod driver;

use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks =
    Quirks { drivers: &[&driver::DRIVER], repeat: Repeat::OtherTest, ..Quirks::NONE };
