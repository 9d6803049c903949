//! Gradle. Its traces are read by what is known of Maven.

mod driver;

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks { drivers: &[&driver::DRIVER], ..Quirks::NONE };
