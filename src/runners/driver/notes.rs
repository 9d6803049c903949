//! What a hook tells its driver, beside the report.
//!
//! A hook writes `NAME.notes` beside its report, once for each time that the runner starts.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::context::{AttemptContext, RESULTS};
use super::findings::Findings;
use crate::model::{Code, Problem};
use crate::text::{brief, count};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Notes {
    /// A hook first writes empty notes, so that a runner that dies leaves this false.
    pub ended: bool,
    /// What selects each failed test again. Only the runner's own driver knows its shape.
    pub failed: Vec<Value>,
    /// How many of the selected tests never ran.
    pub unreached: usize,
    /// What failed outside the tests.
    pub errors: Vec<String>,
    /// What else a failure may have kept from running.
    pub left_out: Option<String>,
    pub own_files: Vec<PathBuf>,
}

impl Notes {
    /// All the notes of an attempt, as one.
    pub fn read(context: AttemptContext) -> Self {
        let files = context.machine.list(&context.folder.join(RESULTS));
        let files = files.iter().filter(|file| file.extension().is_some_and(|end| end == "notes"));
        let parse = |file: &PathBuf| serde_json::from_str(&context.machine.read(file)?).ok();
        let mut all = Self { ended: true, ..Self::default() };
        for notes in files.map(parse) {
            let notes: Self = notes.unwrap_or_default();
            all.ended &= notes.ended;
            all.failed.extend(notes.failed);
            all.unreached = all.unreached.saturating_add(notes.unreached);
            all.errors.extend(notes.errors);
            all.left_out = all.left_out.or(notes.left_out);
            all.own_files.extend(notes.own_files);
        }
        all
    }

    pub fn findings(&self) -> Findings {
        let mut problems = Vec::new();
        if !self.ended {
            problems.push(Problem::new(Code::Interrupted, "the runner died before its end"));
        }
        if let [first, more @ ..] = &self.errors[..] {
            let more =
                if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
            let message = format!("something failed outside any test: {}{more}", brief(first));
            problems.push(Problem::new(Code::SuiteError, message));
        }
        let unreached = format!("{} never ran", count(self.unreached, "test"));
        Findings {
            problems,
            left_out: (self.unreached > 0).then_some(unreached).or(self.left_out.clone()),
            own_files: self.own_files.clone(),
            ..Findings::default()
        }
    }
}
