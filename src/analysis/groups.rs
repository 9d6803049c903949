//! Failures by likely cause.

use foldhash::HashMap;

use crate::model::{Case, Fault};

/// The indexes in `cases` of those that share a signature, largest group first.
pub fn group_by_cause<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut indexes = HashMap::default();
    for (index, case) in cases.into_iter().enumerate() {
        let signature = case.main_fault().and_then(Fault::group);
        let group = *indexes.entry(signature).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(index);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
