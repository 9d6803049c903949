//! The answer of `parse`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Group, Problem, Test, Totals, WholeRun};
use crate::model::Decision;
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct ParseAnswer {
    pub schema_version: u32,
    /// The path that stands for the run.
    pub run: Masked,
    /// What people know it by.
    #[serde(skip)]
    pub run_label: Masked,
    /// That of the gate that recorded it.
    pub decision: Option<Decision>,
    /// The first few for which that gate failed it.
    pub reasons: Option<Vec<Masked>>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// How many reports it is made of.
    pub reports: usize,
    pub totals: Totals,
    pub time_seconds: Option<f64>,
    pub failures: Vec<Test>,
    pub errors: Vec<Test>,
    pub skipped: Vec<Test>,
    pub retried: Vec<Test>,
    pub slowest: Vec<Test>,
    /// Largest first.
    pub groups: Vec<Group>,
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub whole: WholeRun,
}
