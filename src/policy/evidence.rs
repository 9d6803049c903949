//! What the gate has to go by.

use jiff::civil::Date;

use crate::analysis::{History, Snapshot};
use crate::model::{CaseIndex, Ids, Problem, Run};

/// One plain sentence: why the excuse holds, or why it does not.
pub type Ruling = Result<String, String>;

/// All that is known of the build.
pub struct Evidence<'a> {
    pub ids: &'a Ids,
    /// The judged run, after its reruns.
    pub run: &'a Run,
    /// How many of the matched files and directories hold a test.
    pub parts: usize,
    /// The judged run is the latest of several.
    pub is_latest: bool,
    /// The runs that may give evidence, and last the judged one.
    pub history: Option<&'a History>,
    /// Earlier runs of the judged run's branch that may give none, oldest first.
    pub own_branch: &'a [Snapshot],
    pub baseline: Option<&'a Run>,
    /// What went wrong in gathering the rest.
    pub problems: &'a [Problem],
    pub today: Date,
}

impl<'a> Evidence<'a> {
    pub fn id(&self, case: CaseIndex) -> &'a str {
        self.ids.get(self.run.at(case).1.id)
    }
}
