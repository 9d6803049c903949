//! The answer of `quarantine`, whose entries `health` lists too.

use schemars::JsonSchema;
use serde::Serialize;

use super::Problem;
use crate::model::enum_with_names;
use crate::policy::Quarantine;
use crate::policy::quarantine::QuarantineStatus;
use crate::text::Masked;

enum_with_names! {
    Change {
        Added = "added",
        Renewed = "renewed",
        Removed = "removed",
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct QuarantineAnswer {
    pub schema_version: u32,
    pub config: Option<Masked>,
    /// If there was one, `quarantine` holds only the entries that it concerned.
    pub change: Option<Change>,
    pub quarantine: Vec<QuarantineEntry>,
    pub problems: Vec<Problem>,
    /// A config that was made just now may lie in the wrong folder.
    #[serde(skip)]
    pub is_new_file: bool,
    /// After a removal, the patterns of the other entries that match the test.
    #[serde(skip)]
    pub overlapping: Vec<Masked>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct QuarantineEntry {
    pub test: Masked,
    pub suite: Option<Masked>,
    pub file: Option<Masked>,
    pub report: Option<Masked>,
    pub reason: Masked,
    pub owner: Option<String>,
    /// The last day on which it holds.
    pub expires: Option<String>,
    /// `releasable`: all its tests passed their last 20 executions at the first try. `broken`: one
    /// is red three times in a row. `unused`: it matches no test of the newest five runs.
    pub status: Option<QuarantineStatus>,
    /// A shell command for what to do about it.
    pub next_step: Option<String>,
    /// For a page's filter: its `owner`, and those of its tests.
    #[serde(skip)]
    pub all_owners: Vec<String>,
}

impl From<&Quarantine> for QuarantineEntry {
    fn from(entry: &Quarantine) -> Self {
        let Quarantine { test, suite, file, report, reason, owner, expires } = entry.clone();
        let expires = expires.map(|day| day.to_string());
        let (test, reason) = (test.into(), reason.into());
        let [suite, file, report] = [suite, file, report].map(|text| text.map(Masked::from));
        let (status, next_step, all_owners) = (None, None, Vec::from_iter(owner.clone()));
        Self { test, suite, file, report, reason, owner, expires, status, next_step, all_owners }
    }
}
