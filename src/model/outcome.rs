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
    /// A pass that the runner took from a cache. Only a history tells it from [`Self::Passed`].
    Cached,
    Passed,
    Retried,
    /// A failure that stood, of a test that was seen to go both ways.
    Flaked,
    Failed,
    /// A failure that is no sign of a flake: the test passed only alone, or with other code.
    FailedForCause,
}

impl Mark {
    pub fn letter(self) -> char {
        char::from(b"-S-PRFFF"[self as usize])
    }

    pub fn is_execution(self) -> bool {
        self >= Self::Passed
    }

    /// Whether the runner got to the test, even if it had no need to execute it.
    pub fn is_reached(self) -> bool {
        self >= Self::Cached
    }

    pub fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::Retried)
    }

    pub fn is_red(self) -> bool {
        self >= Self::Flaked
    }
}
