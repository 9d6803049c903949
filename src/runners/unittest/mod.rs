//! Python's unittest, and Django's runner on top of it. Its traces are read by what is known of pytest.

mod driver;

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks { drivers: &[&driver::DRIVER], ..Quirks::NONE };
