//! The limits that a run is held to.

mod check;
mod limits;
mod list;
mod rule;

pub use check::{Check, Status};
pub use limits::Limits;
pub use list::{
    MAX_FAILURES, MAX_FLAKY_RATE, MAX_MISSING, MAX_NEW_FLAKY, MAX_RETRIED, MAX_SKIPPED,
    MAX_SLOWDOWNS, MIN_PASS_RATE, MIN_TESTS, RULES,
};
pub use rule::{Facts, Needs, Rule, Unit, Value};
