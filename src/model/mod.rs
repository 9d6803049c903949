//! The words that every other module speaks: ids, cases, runs and problems.
//!
//! A run is many reports, a report is many cases, and a case is many attempts.

mod case;
mod ids;
mod names;
mod numbers;
mod problem;
mod run;
mod runner;
mod signature;

pub use case::{Case, Fault, Mark, Notes, Outcome, Role, fold_repeats};
pub use ids::{Ids, Scope, TestId};
pub use names::Named;
pub(crate) use names::enum_with_names;
pub use numbers::{Positive, Rate};
pub use problem::{Code, Level, Problem};
pub use run::{Build, CiRun, Recorded, Report, Run, RunInfo};
pub use runner::Runner;
pub use signature::Signature;
