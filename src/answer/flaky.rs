//! The answer of `flaky`.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{HealthAnswer, Problem, Summary};
use crate::analysis::{Class, Row};
use crate::model::{Decision, Finding, Order};
use crate::text::Masked;

#[derive(Debug, Serialize, JsonSchema)]
pub struct FlakyAnswer {
    pub schema_version: u32,
    pub runs_analyzed: usize,
    pub order: Order,
    /// Oldest first.
    pub runs: Vec<FlakyRun>,
    pub summary: Summary,
    /// Worst first.
    pub tests: Vec<FlakyTest>,
    /// `tests` holds only the classes that were asked for, so people are shown all of it.
    #[serde(skip)]
    pub is_filtered: bool,
    /// Only if it is for a page.
    #[serde(skip)]
    pub overview: Option<Box<HealthAnswer>>,
    pub problems: Vec<Problem>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct FlakyRun {
    pub source: Masked,
    /// What people know it by.
    #[serde(skip)]
    pub label: Masked,
    /// So many tests failed and later passed that the run was set aside.
    pub outage: bool,
    pub timestamp: Option<String>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub run_id: Option<String>,
    /// That of the gate that recorded it.
    pub decision: Option<Decision>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct FlakyTest {
    pub id: Masked,
    pub classification: Class,
    /// A letter per run, oldest first: P passed, R passed on retry, F failed, S skipped, - absent.
    #[serde(serialize_with = "as_letters")]
    #[schemars(with = "String")]
    pub history: Row,
    /// This and the other counts leave out the outages.
    pub runs_executed: usize,
    pub failure_count: usize,
    /// In how many runs it passed only on retry.
    pub retry_count: usize,
    pub failure_rate: f64,
    /// An entry in the config excuses it today.
    pub quarantined: bool,
    /// Why its failure stood although it also passed, in the runs since its last pass at the first try.
    pub finding: Option<Finding>,
    pub reason: Masked,
}

/// The letters of one test exist only while they are written.
fn as_letters<S: Serializer>(row: &Row, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&row.letters())
}
