//! What a hook tells its driver, beside the report.
//!
//! A hook is code of ours that the runner loads. It reads `settings.json` and, if there is one,
//! `selection.json`. It writes `NAME.notes` beside its report, once for each time that the runner starts.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::context::AttemptContext;
use crate::model::Selector;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Notes {
    /// A hook first writes empty notes, so that a runner that dies leaves this false.
    pub ended: bool,
    /// Every test that the runner meant to run.
    pub tests: Vec<NotedTest>,
    /// What failed outside the tests.
    pub errors: Vec<String>,
    /// What else a failure may have kept from running.
    pub left_out: Option<String>,
    /// As in a review. A hook that was told to hold the code back, and could not, says so in `left_out`.
    pub held_back_code: bool,
    /// As in a review.
    pub is_idle: bool,
    pub own_files: Vec<PathBuf>,
    /// As in a review.
    pub root: Option<(PathBuf, String)>,
    /// As in a review.
    pub arguments_without_tests: Option<Vec<String>>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct NotedTest {
    /// These two are as the report has them.
    pub classname: String,
    pub name: String,
    pub selector: Selector,
    pub is_unreached: bool,
    /// For a runner whose hook writes no report beside its notes.
    pub result: Option<NotedResult>,
}

impl NotedTest {
    pub fn has_failed(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.status == "failed")
    }
}

pub fn read_notes(context: AttemptContext) -> Vec<Notes> {
    let files = context.machine.list(&context.results()).into_iter();
    let files = files.filter(|file| file.extension().is_some_and(|end| end == "notes"));
    files
        .map(|file| serde_json::from_str(&context.machine.read_large(&file)).unwrap_or_default())
        .collect()
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct NotedResult {
    /// `passed`, `failed` or `skipped`.
    pub status: String,
    pub message: String,
    pub trace: String,
    pub seconds: Option<f64>,
    /// The file that holds the test.
    pub file: String,
    /// Where in it the test failed, if its trace does not tell.
    pub line: Option<u32>,
    /// The failures that the runner itself retried.
    pub earlier: Vec<NotedResult>,
}

impl NotedResult {
    pub fn new(status: &str) -> Self {
        Self { status: status.into(), ..Self::default() }
    }
}
