//! Catch2.

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    may_allow_failure: |skip| skip.message.original() == "TEST_CASE tagged with !mayfail",
    ..Quirks::NONE
};
