//! The types that every other module shares: ids, cases, runs and problems.
//!
//! A run is many reports, a report is many cases, and a case is many attempts.

mod attempt;
mod case;
mod cause;
mod completion;
mod finding;
mod ids;
mod names;
mod numbers;
mod order;
mod outcome;
mod problem;
mod proof;
mod run;
mod runner;
mod selector;
mod short_ids;
mod signature;
mod test_id;
#[cfg(test)]
pub mod testing;
mod verdict;

pub use attempt::{Attempt, Fault};
pub use case::{Case, FullResult, Location, fold_repeats};
pub use cause::{Cause, Counts, Factor};
pub use completion::{Completion, Doubt};
pub use finding::{Explanation, Finding};
pub use ids::{Ids, NameSpan, Scope};
pub use names::Named;
pub(crate) use names::enum_with_names;
pub use numbers::{Positive, Rate};
pub use order::{CodeAge, Order};
pub use outcome::{Mark, Outcome};
pub use problem::{Code, Level, Problem, UnreadFailure};
pub use proof::{AttemptKind, Confirm};
pub use run::{Build, CaseIndex, CiRun, Recorded, Report, Run, RunInfo};
pub use runner::Runner;
pub use selector::Selector;
pub use signature::{Fingerprint, Signature};
pub use test_id::TestId;
pub use verdict::{Decision, Excuse};
