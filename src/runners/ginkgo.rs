//! Ginkgo.

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    // Such as `[BeforeSuite]` and `[ReportAfterSuite] summary`. A spec starts with `[It]`.
    is_hook: |name| {
        let kind = name.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        kind.is_some_and(|(kind, _)| {
            ["BeforeSuite", "AfterSuite", "DeferCleanup (Suite)"]
                .iter()
                .any(|end| kind.ends_with(end))
        })
    },
    ..Quirks::NONE
};
