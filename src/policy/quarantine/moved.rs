//! The entries that a move has left behind.

use super::entry::Quarantine;
use super::index::QuarantineIndex;
use crate::analysis::Listing;
use crate::model::{Ids, Scope, TestId};

/// For each entry, the ids that its tests have now, in order. `renamed` holds each old id with its new one.
pub fn new_ids(
    entries: &[Quarantine],
    renamed: &[(TestId, TestId)],
    ids: &Ids,
) -> Vec<Vec<String>> {
    let matches = matches_by_id(entries, renamed.iter().map(|(old, _)| *old), ids);
    let spell = |tests: Vec<usize>| {
        let mut new = Vec::from_iter(tests.into_iter().map(|test| ids.spelling(renamed[test].1)));
        new.sort_unstable();
        new.dedup();
        new
    };
    matches.into_iter().map(spell).collect()
}

/// For each entry, the indexes of the `tests` that its `test` matches, however it is narrowed.
pub fn matches_by_id(
    entries: &[Quarantine],
    tests: impl Iterator<Item = TestId>,
    ids: &Ids,
) -> Vec<Vec<usize>> {
    let widen =
        |entry: &Quarantine| Quarantine { test: entry.test.clone(), ..Quarantine::default() };
    let (entries, scope) = (Vec::from_iter(entries.iter().map(widen)), &Scope::default());
    QuarantineIndex::new(&entries).tests_of(tests.map(|id| Listing { id, scope, report: "" }), ids)
}
