//! The answers of `diagnose` and `hunt`.

use serde::Serialize;

use super::{FlakyAnswer, Problem, Test};
use crate::model::{Cause, Counts, Decision, Factor};
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Debug, Default, Serialize)]
pub struct DiagnoseAnswer {
    pub schema_version: u32,
    pub id: Masked,
    pub runner: Option<&'static str>,
    pub cause: Cause,
    /// The cause in a sentence.
    pub reason: Masked,
    /// The fewest other tests that it takes.
    pub culprits: Vec<Masked>,
    /// New runs under the condition that makes it fail. Where there is no such condition, its runs alone.
    pub with: Counts,
    pub without: Option<Counts>,
    /// What people know those two by.
    #[serde(skip)]
    pub labels: [String; 2],
    /// If it never failed.
    pub ruled_out_rate: Option<f64>,
    pub message: Option<Masked>,
    pub details: Option<Masked>,
    pub file: Option<Masked>,
    pub line: Option<u32>,
    pub reproduce: Masked,
    pub verify: Masked,
    /// The runs of the search itself.
    pub tried: Vec<Tried>,
    /// What the runner does not allow.
    pub not_varied: Vec<Factor>,
    /// How often a runner was started.
    pub starts: usize,
    pub seconds: f64,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
pub struct Tried {
    pub factor: Factor,
    #[serde(flatten)]
    pub counts: Counts,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct HuntAnswer {
    #[serde(flatten)]
    pub flaky: FlakyAnswer,
    /// Only with `--check`.
    pub decision: Option<Decision>,
    pub seed: Option<u32>,
    /// The first failure of each test in each way.
    pub failures: Vec<Test>,
    /// The names given as `--only` whose tests a round did not execute.
    pub not_executed: Vec<Masked>,
    /// If every round was clean.
    pub ruled_out_rate: Option<f64>,
}
