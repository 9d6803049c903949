//! `cargo test`. Its panics are read by what is known of nextest.

mod console;
mod driver;

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks { drivers: &[&driver::DRIVER], ..Quirks::NONE };
