//! Catch2.

use super::quirks::Quirks;
use crate::model::Fault;

pub struct Catch2;

impl Quirks for Catch2 {
    fn may_allow_failure(&self, skip: &Fault) -> bool {
        skip.message.original() == "TEST_CASE tagged with !mayfail"
    }
}
