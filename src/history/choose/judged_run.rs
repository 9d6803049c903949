//! What tells the judged run from those that it is compared with.

use std::path::PathBuf;

use foldhash::HashSet;
use jiff::Timestamp;

use crate::assemble::RunLike;
use crate::model::{Run, RunInfo};

pub struct JudgedRun {
    pub info: RunInfo,
    /// Those of its reruns too.
    pub files: HashSet<PathBuf>,
    pub content: u128,
    /// The digests of its reports that hold a failure.
    pub red_digests: HashSet<u128>,
}

impl JudgedRun {
    pub fn new(run: &Run, info: RunInfo, files: HashSet<PathBuf>) -> Self {
        let red = run.reports.iter().filter(|report| report.is_red());
        Self {
            info,
            files,
            content: run.content(),
            red_digests: red.map(|report| report.digest).filter(|digest| *digest != 0).collect(),
        }
    }

    /// Removes its own recording from `runs`, which are sorted oldest first.
    pub fn remove_from<T: RunLike>(&self, runs: &mut Vec<T>) {
        let newest = runs.iter().rposition(|run| run.info().recorded.is_some());
        let mut indexes = 0..;
        runs.retain(|run| {
            let (info, is_newest) = (run.info(), indexes.next() == newest);
            match (&self.info.ci_run, &info.ci_run, &info.recorded) {
                (Some(ours), Some(theirs), _) => ours != theirs,
                (_, _, Some(recorded)) => !is_newest || recorded.content != self.content,
                _ => true,
            }
        });
    }

    /// Whether `run` is stamped after both this run and `now`, by more than time zones explain.
    pub fn is_far_ahead(&self, run: &RunInfo, now: Timestamp) -> bool {
        let latest = self.info.started.map(|started| started.max(now));
        let lead = run
            .started
            .zip(latest)
            .map(|(started, latest)| started.as_second() - latest.as_second());
        run.recorded.is_none() && lead > Some(86_400)
    }
}
