//! What ordering and joining need of a run.

use crate::model::{Run, RunInfo};
use crate::text::some_of;

/// A run, or what a command keeps of one.
pub trait RunLike: Sized {
    fn info(&self) -> &RunInfo;

    /// Takes in another part of the same run, with its info.
    fn merge(&mut self, other: Self);

    /// All `parts` as one run, which has the first one's name.
    fn join(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts.into_iter().reduce(|mut whole, part| {
            whole.merge(part);
            whole
        })
    }
}

/// All `runs` as one, named after the first and their number.
pub fn merge_runs(runs: Vec<Run>) -> Run {
    let count = runs.len();
    let mut whole = Run::join(runs).unwrap_or_default();
    if count > 1 {
        whole.info.source = some_of([whole.info.source.as_str()], count);
    }
    whole
}

impl RunLike for Run {
    fn info(&self) -> &RunInfo {
        &self.info
    }

    fn merge(&mut self, other: Self) {
        self.info.add_part(&other.info);
        self.reports.extend(other.reports);
        self.problems.extend(other.problems);
    }
}
