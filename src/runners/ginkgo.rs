//! Ginkgo.

use super::quirks::Quirks;

pub struct Ginkgo;

impl Quirks for Ginkgo {
    /// Such as `[BeforeSuite]` and `[ReportAfterSuite] summary`. A spec starts with `[It]`.
    fn is_hook(&self, name: &str) -> bool {
        let kind = name.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        kind.is_some_and(|(kind, _)| {
            ["BeforeSuite", "AfterSuite", "DeferCleanup (Suite)"]
                .iter()
                .any(|end| kind.ends_with(end))
        })
    }
}
