//! Which runs count: variants, branches, the newest few, and never the judged run itself.

use foldhash::{HashMap, HashSet};

use super::RunLike;
use crate::model::{CiRun, Positive, RunInfo};

/// Makes one run of the recordings that share a CI run, attempt and variant, and drops copies.
pub fn join_parts<T: RunLike>(parts: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut runs: Vec<T> = Vec::new();
    let mut keys = HashSet::default();
    let mut indexes: HashMap<(CiRun, Option<String>), usize> = HashMap::default();
    for part in parts {
        let info = part.info();
        let Some(recorded) = info.recorded.clone() else {
            runs.push(part);
            continue;
        };
        if !keys.insert(recorded.key) {
            continue;
        }
        let build = info.ci_run.clone().map(|ci_run| (ci_run, recorded.variant));
        let index = build.map_or(runs.len(), |build| *indexes.entry(build).or_insert(runs.len()));
        let Some(run) = runs.get_mut(index) else {
            runs.push(part);
            continue;
        };
        run.info_mut().add_part(info);
        run.merge(part);
    }
    runs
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

/// Whether a run may give evidence. One without a branch always may.
pub fn is_evidence(run: &RunInfo, branch: Option<&str>) -> bool {
    branch.zip(run.branch.as_deref()).is_none_or(|(wanted, own)| wanted == own)
}

pub fn keep_newest<T>(runs: &mut Vec<T>, last: Option<Positive>) {
    if let Some(last) = last {
        runs.drain(..runs.len().saturating_sub(last.get()));
    }
}
