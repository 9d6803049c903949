//! The answer of `record`.

use serde::Serialize;

use super::{Problem, Totals};
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct RecordAnswer {
    pub schema_version: u32,
    pub file: Masked,
    /// False if the folder already held this recording.
    pub added: bool,
    pub totals: Totals,
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub variant: Option<String>,
    pub run_id: Option<String>,
    pub attempt: Option<u32>,
    /// The files that `--keep` removed.
    pub removed: Vec<Masked>,
    pub problems: Vec<Problem>,
}
