//! How a case ended, and the letter that a history shows for it.

use super::enum_with_names;

enum_with_names! {
    /// Ordered from best to worst.
    #[derive(Default)]
    Outcome {
        Passed = "passed",
        Skipped = "skipped",
        Errored = "errored",
        #[default]
        Failed = "failed",
    }
}

impl Outcome {
    pub fn is_red(self) -> bool {
        self >= Self::Errored
    }
}

/// An id's result in one run. Where it has several cases, the greatest mark stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    #[default]
    Absent,
    Skipped,
    Passed,
    Retried,
    Failed,
}

impl Mark {
    pub fn letter(self) -> char {
        char::from(b"-SPRF"[self as usize])
    }

    pub fn is_execution(self) -> bool {
        self >= Self::Passed
    }

    pub fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::Retried)
    }
}
