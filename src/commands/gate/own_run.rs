//! What tells the judged run from those that it is compared with.

use std::path::PathBuf;

use foldhash::HashSet;
use jiff::Timestamp;

use super::request::Plan;
use crate::model::{Run, RunInfo};

pub struct OwnRun {
    pub info: RunInfo,
    /// Those of its reruns too.
    pub files: HashSet<PathBuf>,
    pub content: u128,
    /// The digests of its reports that hold a failure.
    pub red_digests: HashSet<u128>,
}

impl OwnRun {
    pub fn new(run: &Run, files: HashSet<PathBuf>, plan: &Plan) -> Self {
        let red = run.reports.iter().filter(|report| report.is_red());
        Self {
            info: plan.with_build(&run.info),
            files,
            content: run.content(),
            red_digests: red.map(|report| report.digest).filter(|digest| *digest != 0).collect(),
        }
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
