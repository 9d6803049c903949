//! One function for each command: a request and a context in, an answer out.
//!
//! The CLI and the MCP server build the same requests, and everything is validated here or by the
//! requests' types, so the two cannot drift apart.

mod config;
mod ending;
mod error;
mod explain;
mod flaky;
mod folder;
mod gate;
mod identity;
mod load;
mod parse;
mod record;
mod run;
mod view;

use jiff::Timestamp;

pub use error::Error;
pub use explain::{ExplainRequest, explain};
pub use flaky::{FlakyRequest, flaky};
pub use gate::{GateRequest, RecordTo, gate};
pub use identity::Identity;
pub use parse::{ParseRequest, parse};
pub use record::{RecordRequest, record};
pub use run::{CommandRequest, Executor, HuntRequest, RunRequest, hunt, run};

use crate::input::{Watch, Workspace};
use crate::model::Build;

/// What a command knows of the world, beside its request.
pub struct Context<'a> {
    pub workspace: Workspace,
    pub now: Timestamp,
    pub build: Build,
    pub watch: &'a dyn Watch,
}
