//! The answers of `gate` and `run`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Group, Problem, Slowdown, Test, Totals, WholeRun};
use crate::model::{AttemptKind, Decision, enum_with_names};
use crate::policy::Check;
use crate::text::Masked;

enum_with_names! {
    ReadAs {
        OneRun = "one_run",
        Runs = "runs",
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct GateAnswer {
    pub schema_version: u32,
    pub decision: Decision,
    pub read_as: ReadAs,
    /// Includes the judged run.
    pub runs_analyzed: usize,
    /// The path that stands for the judged run.
    pub run: Masked,
    /// How many reports it is made of.
    pub reports: usize,
    /// The config file that was used.
    pub config: Option<Masked>,
    /// The path that stands for the run that it was compared with.
    pub baseline: Option<Masked>,
    pub baseline_commit: Option<String>,
    /// What people know the two runs by.
    #[serde(skip)]
    pub run_label: Masked,
    #[serde(skip)]
    pub baseline_label: Option<Masked>,
    /// How often mcp-qa itself started the tests. If it did, `run` is their command.
    #[serde(skip)]
    pub attempts: usize,
    /// How many times that command started a runner.
    #[serde(skip)]
    pub invocations: usize,
    /// The file that the run was recorded in.
    pub recorded: Option<Masked>,
    pub totals: Totals,
    pub time_seconds: Option<f64>,
    /// A sentence for each rule, and for each kind of problem that fails the gate.
    pub reasons: Vec<Masked>,
    pub checks: Vec<Check>,
    /// Failed and errored tests that are not excused.
    pub failures: Vec<Test>,
    /// The causes of `failures`, largest first.
    pub groups: Vec<Group>,
    pub excused: Vec<Test>,
    /// Tests that passed only on retry.
    pub retried: Vec<Test>,
    /// Ids executed in the baseline and absent now.
    pub missing: Vec<Masked>,
    /// Empty unless `max_slowdowns` is given. The greatest loss first.
    pub slowdowns: Vec<Slowdown>,
    /// How many times as long the run's tests took on the whole, from 1 to 3.
    pub speed_factor: Option<f64>,
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub whole: WholeRun,
}

/// The answer of `run`: that of the gate, and what was run.
#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct RunAnswer {
    #[serde(flatten)]
    pub gate: GateAnswer,
    /// That of the first invocation, if there was one.
    pub runner: Option<&'static str>,
    pub attempts: Vec<AttemptSummary>,
    /// Which failures were not rerun, and why.
    pub not_rerun: Vec<Masked>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct AttemptSummary {
    pub kind: AttemptKind,
    /// Left out for an attempt of the whole command.
    pub runner: Option<&'static str>,
    /// Where it ran, from mcp-qa's own folder.
    pub directory: Masked,
    pub command: Vec<Masked>,
    pub exit_code: i64,
    /// How many tests it executed.
    pub tests: usize,
    pub seconds: f64,
}
