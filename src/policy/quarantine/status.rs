//! What a history says of each quarantine: whether it is still needed, or hides a breakage.

use jiff::civil::Date;

use super::entry::Quarantine;
use crate::analysis::{BREAKAGE, History, Listing, in_a_row};
use crate::model::{Mark, TestId, enum_with_names};

/// A test may leave its quarantine after this many passes in a row at the first try.
pub const CLEAN_PASSES: usize = 20;

enum_with_names! {
    /// The first that holds is an entry's status.
    QuarantineStatus {
        Expired = "expired",
        Unused = "unused",
        Releasable = "releasable",
        Broken = "broken",
        Active = "active",
    }
}

pub struct Review {
    pub status: QuarantineStatus,
    /// It matches no test, or only tests that may leave it.
    pub is_needless: bool,
    /// One of its tests that is red three times in a row.
    pub broken: Option<TestId>,
}

/// `tests` are those that the entry is about.
pub fn review(entry: &Quarantine, tests: &[Listing], history: &History, today: Date) -> Review {
    let ends_in = |test: &Listing, wanted: fn(Mark) -> bool, times: usize| {
        let marks = history.marks_in_scope(test.id, test.scope);
        in_a_row(marks.iter(), wanted) >= times
    };
    let is_needless =
        tests.iter().all(|test| ends_in(test, |mark| mark == Mark::Passed, CLEAN_PASSES));
    let broken =
        tests.iter().find(|test| ends_in(test, Mark::is_red, BREAKAGE)).map(|test| test.id);
    let status = match () {
        _ if entry.expired(today).is_some() => QuarantineStatus::Expired,
        _ if tests.is_empty() => QuarantineStatus::Unused,
        _ if is_needless => QuarantineStatus::Releasable,
        _ if broken.is_some() => QuarantineStatus::Broken,
        _ => QuarantineStatus::Active,
    };
    Review { status, is_needless, broken }
}
