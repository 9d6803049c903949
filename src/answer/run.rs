//! The answer of `run`: that of the gate, and what was run.

use serde::Serialize;

use super::GateAnswer;
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct RunAnswer {
    #[serde(flatten)]
    pub gate: GateAnswer,
    /// Left out for a command that is read through its report.
    pub runner: Option<&'static str>,
    pub attempts: Vec<AttemptSummary>,
}

#[derive(Debug, Serialize)]
pub struct AttemptSummary {
    pub command: Vec<Masked>,
    pub exit_code: i64,
    /// How many tests it executed.
    pub tests: usize,
    pub seconds: f64,
}
