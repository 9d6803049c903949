//! One function for each command: a request and a context in, an answer out.
//!
//! The CLI and the MCP server build the same requests, and everything is validated here or by the
//! requests' types, so the two cannot drift apart.

mod config;
mod context;
mod diagnose;
mod ending;
mod error;
mod explain;
mod flaky;
mod focus;
mod gate;
mod given_build;
mod health;
mod hunt;
mod hunt_line;
mod inputs;
mod meetings;
mod next_step;
mod parse;
mod quarantine;
mod record;
mod run;
mod runs_request;
mod split;
mod suite;
mod view;

pub use config::ConfigChoice;
pub use context::Context;
pub use diagnose::{DiagnoseRequest, diagnose};
pub use error::Error;
pub use explain::{ExplainRequest, explain};
pub use flaky::{FlakyRequest, flaky};
pub use gate::{GateRequest, RecordTo, gate};
pub use given_build::GivenBuild;
pub use health::{HealthRequest, health};
pub use hunt::{HuntRequest, hunt};
pub use inputs::{files_of, gate_inputs};
pub use parse::{ParseRequest, parse};
pub use quarantine::{
    Expiry, QuarantineRequest, add_quarantine, list_quarantines, remove_quarantine,
};
pub use record::{RecordRequest, record};
pub use run::{RunRequest, run};
pub use runs_request::RunsRequest;
pub use split::{SplitRequest, split};
