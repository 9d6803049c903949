//! What the gate has to go by.

use jiff::civil::Date;

use super::past::Past;
use crate::model::{CaseIndex, Completion, Ids, Problem, Run};

/// One plain sentence: why the excuse holds, or why it does not.
pub type Ruling = Result<String, String>;

/// All that is known of the build.
pub struct Evidence<'a> {
    pub ids: &'a Ids,
    /// The judged run, after its reruns.
    pub run: &'a Run,
    pub completion: &'a Completion,
    /// How many of the matched files and directories hold a test.
    pub parts: usize,
    /// The judged run is the latest of several.
    pub is_latest: bool,
    /// It is one leg or shard, and others may run other tests.
    pub has_variant: bool,
    pub past: Option<&'a Past>,
    /// The runs in the baseline's folder, where there is no history. They show only which tests
    /// were deleted.
    pub baseline_past: Option<&'a Past>,
    pub baseline: Option<&'a Run>,
    /// What went wrong in gathering the rest.
    pub problems: &'a [Problem],
    pub today: Date,
    /// Once nobody waits for the verdict, no more failures are looked into. They then stand.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl Evidence<'_> {
    pub fn id(&self, case: CaseIndex) -> String {
        self.ids.spelling(self.run.at(case).1.id)
    }
}
