//! The gate: which failures are excused, which rules hold, and the verdict.

mod evidence;
mod excuses;
mod finish;
mod opinion;
mod past;
pub mod quarantine;
mod retries;
pub mod rules;
mod user_policy;
mod verdict;
mod witnesses;

#[cfg(test)]
mod tests;

pub use evidence::Evidence;
pub use excuses::{AskedExcuses, Failure};
pub use opinion::{Opinion, STEADY_PASSES, opinion};
pub use past::Past;
pub use quarantine::{Quarantine, QuarantineIndex, RECENT_RUNS};
pub use retries::{always_retried, is_always_retried};
pub use rules::{Check, Limits, Needs, Status, Unit, Value};
pub use user_policy::Policy;
pub use verdict::{Verdict, judge};
