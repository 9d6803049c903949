//! The answers, as JSON promises them to the CLI and the MCP server alike.
//!
//! Fields may be added here, but never removed or changed in meaning. Lists are always present,
//! and what is unknown is left out. Doc comments become the tools' output schemas.

mod diagnose;
mod explain;
mod flaky;
mod gate;
mod health;
mod parse;
mod quarantine;
mod record;
mod shared;
mod split;

pub use diagnose::{DiagnoseAnswer, HuntAnswer, Tried};
pub use explain::{ExplainAnswer, ExplainedFailure, ExplainedRun, RunOutcome};
pub use flaky::{FlakyAnswer, FlakyRun, FlakyTest};
pub use gate::{AttemptSummary, GateAnswer, ReadAs, RunAnswer};
pub use health::{
    Builds, HealthAnswer, HealthOutage, HealthRun, HealthSlowdown, HealthTest, OwnerCost,
};
pub use parse::ParseAnswer;
pub use quarantine::{Change, QuarantineAnswer, QuarantineEntry};
pub use record::RecordAnswer;
pub use shared::{Group, Problem, RunMention, Slowdown, Summary, Test, TestCommands, WholeRun};
pub use split::{Shard, SplitAnswer};

pub use crate::analysis::Totals;
pub use crate::policy::Check;

pub const SCHEMA_VERSION: u32 = 1;
