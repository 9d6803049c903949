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
mod health;
mod identity;
mod inputs;
mod load;
mod next_step;
mod parse;
mod quarantine;
mod record;
mod run;
mod runs_request;
mod split;
mod suite;
mod view;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

pub use config::ConfigChoice;
pub use error::Error;
pub use explain::{ExplainRequest, explain};
pub use flaky::{FlakyRequest, flaky};
pub use gate::{GateRequest, RecordTo, gate};
pub use health::{HealthRequest, health};
pub use identity::Identity;
pub use inputs::{files_of, gate_inputs};
pub use parse::{ParseRequest, parse};
pub use quarantine::{
    Expiry, QuarantineRequest, add_quarantine, list_quarantines, remove_quarantine,
};
pub use record::{RecordRequest, record};
pub use run::{HuntRequest, RunRequest, hunt, run};
pub use runs_request::RunsRequest;
pub use split::{SplitRequest, split};

use crate::input::{self, Watch, Workspace};
use crate::model::Build;

/// What a command knows of the world, beside its request.
pub struct Context<'a> {
    pub workspace: Workspace,
    pub now: Timestamp,
    pub build: Build,
    pub watch: &'a dyn Watch,
}

impl Context<'_> {
    /// Does `work` on each item, unless the request is cancelled on the way.
    fn each<I, T>(
        &self,
        items: impl IntoIterator<Item = I>,
        mut work: impl FnMut(I) -> T,
    ) -> Result<Vec<T>, Error> {
        let items = items.into_iter();
        let mut done = Vec::with_capacity(items.size_hint().0);
        for item in items {
            self.go_on()?;
            done.push(work(item));
        }
        Ok(done)
    }

    /// Fails if the request was cancelled.
    pub fn go_on(&self) -> Result<(), Error> {
        if self.watch.is_cancelled() { Err(input::Error::Cancelled.into()) } else { Ok(()) }
    }

    /// In UTC, so that a quarantine ends at the same moment on every machine.
    fn today(&self) -> Date {
        Offset::UTC.to_datetime(self.now).date()
    }
}
