//! What `diagnose` varies, and what it can find.

use serde::Serialize;

use super::enum_with_names;

enum_with_names! {
    #[derive(Default)]
    Cause {
        Polluted = "polluted",
        NeedsOtherTest = "needs_other_test",
        NotRepeatable = "not_repeatable",
        LeftoverState = "leftover_state",
        HashSeed = "hash_seed",
        RandomSeed = "random_seed",
        TimeZone = "time_zone",
        Parallel = "parallel",
        Load = "load",
        AlwaysFails = "always_fails",
        #[default]
        Unknown = "unknown",
        NotReproduced = "not_reproduced",
    }
}

enum_with_names! {
    /// In the first two, nothing is varied.
    Factor {
        WholeCommand = "whole_command",
        Alone = "alone",
        Order = "order",
        Repetition = "repetition",
        LeftoverState = "leftover_state",
        HashSeed = "hash_seed",
        RandomSeed = "random_seed",
        TimeZone = "time_zone",
        Workers = "workers",
        Load = "load",
    }
}

/// How often a test was executed, and how often it failed in the way that is sought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    pub runs: usize,
    pub failures: usize,
}

impl Counts {
    pub fn add(&mut self, has_failed: bool) {
        self.runs += 1;
        self.failures += usize::from(has_failed);
    }

    pub fn rate(self) -> f64 {
        self.failures as f64 / self.runs.max(1) as f64
    }
}
