//! Which runs count: the parts of one build as one, the newest few, and never the judged run itself.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::run_like::RunLike;
use crate::model::{CiRun, Positive, RunInfo};

/// Makes one run of the recordings that share a CI run, attempt and variant, and drops copies.
pub fn join_parts<T: RunLike>(parts: impl IntoIterator<Item = T>) -> Vec<T> {
    group(parts, CiRun::clone).into_iter().filter_map(T::join).collect()
}

/// Groups the recordings that share a CI run and a variant, whatever their attempt.
pub fn by_build<T: RunLike>(parts: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    group(parts, |run| run.id.clone())
}

/// Any other run is a group of its own, and a second copy of a recording is dropped.
fn group<T: RunLike, K: Eq + Hash>(
    parts: impl IntoIterator<Item = T>,
    key: impl Fn(&CiRun) -> K,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let (mut seen, mut indexes) = (HashSet::default(), HashMap::default());
    for part in parts {
        let RunInfo { recorded, ci_run, .. } = part.info();
        if recorded.as_ref().is_some_and(|recorded| !seen.insert(recorded.key)) {
            continue;
        }
        let build = recorded
            .as_ref()
            .zip(ci_run.as_ref())
            .map(|(recorded, run)| (key(run), recorded.variant.clone()));
        let index =
            build.map_or(groups.len(), |build| *indexes.entry(build).or_insert(groups.len()));
        match groups.get_mut(index) {
            Some(group) => group.push(part),
            None => groups.push(vec![part]),
        }
    }
    groups
}

/// Removes the recording of the judged run from `runs`, which are sorted oldest first.
pub fn remove_own<T: RunLike>(runs: &mut Vec<T>, ci_run: Option<&CiRun>, content: u128) {
    let newest = runs.iter().rposition(|run| run.info().recorded.is_some());
    let mut indexes = 0..;
    runs.retain(|run| {
        let (info, is_newest) = (run.info(), indexes.next() == newest);
        match (ci_run, &info.ci_run, &info.recorded) {
            (Some(ours), Some(theirs), _) => ours != theirs,
            (_, _, Some(recorded)) => !is_newest || recorded.content != content,
            _ => true,
        }
    });
}

pub fn keep_newest<T>(runs: &mut Vec<T>, last: Option<Positive>) {
    if let Some(last) = last {
        runs.drain(..runs.len().saturating_sub(last.get()));
    }
}
