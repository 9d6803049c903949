//! What a recording says of its run as a whole.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::{CiRun, Named, Recorded, RunInfo};
use crate::text::Masked;

pub const FORMAT: &str = "mcp-qa-run";
pub const VERSION: u64 = 1;
/// A longer one would make the header slow to read, and is of no use to paste.
const LONGEST_COMMAND: usize = 400;
const MOST_REASONS: usize = 3;
const LONGEST_REASON: usize = 240;

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
    key: String,
    content: String,
    started: Timestamp,
    recorded: Timestamp,
    commit: Option<String>,
    branch: Option<String>,
    local_branch: Option<bool>,
    target: Option<String>,
    pull_request: Option<String>,
    run_id: Option<String>,
    attempt: Option<u32>,
    variant: Option<String>,
    ordered: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exit_codes: Vec<i64>,
    exit_masked: Option<bool>,
    decision: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<Masked>,
    command: Option<String>,
    hunt: Option<String>,
    shuffled: Option<bool>,
}

impl Header {
    /// `None` if the run lacks a recording's details.
    pub fn of(info: &RunInfo) -> Option<Self> {
        let recorded = info.recorded.as_ref()?;
        Some(Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            key: format!("{:032x}", recorded.key),
            content: format!("{:032x}", recorded.content),
            started: info.started.unwrap_or(recorded.at),
            recorded: recorded.at,
            commit: info.commit.clone(),
            branch: info.branch.clone(),
            local_branch: info.is_branch_local.then_some(true),
            target: info.target.clone(),
            pull_request: info.pull_request.clone(),
            run_id: info.ci_run.as_ref().map(|run| run.id.clone()),
            attempt: info.attempt(),
            variant: recorded.variant.clone(),
            ordered: recorded.ordered,
            exit_codes: info.exit_codes.clone(),
            exit_masked: info.is_exit_masked.then_some(true),
            decision: recorded.decision.map(|decision| decision.to_string()),
            reasons: recorded
                .reasons
                .iter()
                .take(MOST_REASONS)
                .map(|it| it.clipped(LONGEST_REASON))
                .collect(),
            command: info.command.clone().filter(|command| command.len() <= LONGEST_COMMAND),
            hunt: info.hunt.clone(),
            shuffled: info.is_shuffled.then_some(true),
        })
    }

    /// `None` if it is not sound, or not of this version.
    pub fn into_info(self) -> Option<RunInfo> {
        if self.format != FORMAT || self.version != VERSION {
            return None;
        }
        let attempt = self.attempt.unwrap_or(1);
        Some(RunInfo {
            may_be_empty: false,
            source: String::new(),
            // A runner with a wrong clock, or another time zone, may have stamped it later.
            started: Some(self.started.min(self.recorded)),
            exit_codes: self.exit_codes,
            is_exit_masked: self.exit_masked == Some(true),
            command: self.command,
            hunt: self.hunt,
            is_shuffled: self.shuffled == Some(true),
            commit: self.commit,
            branch: self.branch,
            is_branch_local: self.local_branch == Some(true),
            target: self.target,
            pull_request: self.pull_request,
            ci_run: self.run_id.map(|id| CiRun { id, attempt }),
            recorded: Some(Recorded {
                key: u128::from_str_radix(&self.key, 16).ok()?,
                content: u128::from_str_radix(&self.content, 16).ok()?,
                variant: self.variant,
                at: self.recorded,
                ordered: self.ordered,
                decision: self.decision.and_then(|name| Named::from_name(&name).ok()),
                reasons: self.reasons.iter().map(|reason| Masked::prose(reason)).collect(),
            }),
        })
    }
}
