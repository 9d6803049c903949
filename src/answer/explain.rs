//! The answer of `explain`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Problem, RunMention};
use crate::analysis::{Class, Letters};
use crate::model::{Excuse, Finding, enum_with_names};
use crate::text::Masked;

enum_with_names! {
    RunOutcome {
        Passed = "passed",
        Retried = "retried",
        Failed = "failed",
        Errored = "errored",
        Skipped = "skipped",
        Absent = "absent",
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct ExplainAnswer {
    pub schema_version: u32,
    pub id: Masked,
    pub classification: Class,
    /// A letter per run, oldest first: P passed, R passed on retry, F failed, S skipped, - absent.
    pub history: Letters,
    /// Why its failure stood although it also passed, in the runs since its last pass at the first try.
    pub finding: Option<Finding>,
    pub reason: Masked,
    /// The file that holds the test.
    pub file: Option<Masked>,
    /// Those of that file in CODEOWNERS.
    pub owners: Vec<String>,
    /// For a flaky test, a shell command that finds the cause.
    pub diagnose: Option<String>,
    /// The first red run of its newest streak, or its first flake.
    pub since: Option<RunMention>,
    /// The run before that, if it passed there.
    pub last_pass: Option<RunMention>,
    /// Each different way in which it failed, most recent first.
    pub failures: Vec<ExplainedFailure>,
    /// Oldest first.
    pub runs: Vec<ExplainedRun>,
    pub problems: Vec<Problem>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct ExplainedFailure {
    pub message: Masked,
    /// In how many runs.
    pub count: usize,
    /// Those runs were outages, which count against no test.
    pub outage: bool,
    /// The source of the newest of them, from which the other fields come.
    pub last_seen: Masked,
    /// Its trace, which a recorded history does not keep.
    pub details: Option<Masked>,
    pub file: Option<Masked>,
    pub line: Option<u32>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct ExplainedRun {
    pub source: Masked,
    /// What people know it by.
    #[serde(skip)]
    pub label: Masked,
    pub outcome: RunOutcome,
    /// What the gate that recorded it let the failure through for.
    pub excuse: Option<Excuse>,
    /// Why its failure stood although it also passed.
    pub finding: Option<Finding>,
    pub message: Option<Masked>,
    pub time_seconds: Option<f64>,
    pub timestamp: Option<String>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub run_id: Option<String>,
    pub outage: bool,
}
