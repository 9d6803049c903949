//! Things that belong together, such as failures by likely cause.

use std::hash::Hash;

use foldhash::HashMap;

use crate::model::{Case, Fault};

/// The `items` that share a key, in the order of the first of each. No group is empty.
pub fn group_by<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut indexes) = (Vec::new(), HashMap::default());
    for item in items {
        let index = *indexes.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(indexes.len(), Vec::new);
        groups[index].push(item);
    }
    groups
}

/// The indexes in `cases` of those that share a signature, largest group first.
pub fn group_by_cause<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<Vec<usize>> {
    let causes: Vec<_> =
        cases.into_iter().map(|case| case.main_fault().and_then(Fault::group)).collect();
    let mut groups = group_by(0..causes.len(), |index| causes[*index]);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
