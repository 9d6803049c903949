//! What a gate makes of a run, and of a failure.

use super::enum_with_names;

enum_with_names! {
    Decision {
        Pass = "pass",
        Fail = "fail",
    }
}

enum_with_names! {
    Excuse {
        Flaky = "flaky",
        Preexisting = "preexisting",
        Quarantine = "quarantine",
    }
}
