//! Which recordings are the parts of one build.

use std::hash::Hash;

use foldhash::HashSet;

use crate::analysis::group_by;
use crate::assemble::{RunLike, latest_executions};
use crate::input::File;
use crate::model::{CiRun, Ids, Run, RunInfo};

/// A recorded run whose tests were not read, and the files that hold its parts.
pub struct Listed {
    pub info: RunInfo,
    pub files: Vec<File>,
}

impl RunLike for Listed {
    fn info(&self) -> &RunInfo {
        &self.info
    }

    fn merge(&mut self, other: Self) {
        self.info.add_part(&other.info);
        self.files.extend(other.files);
    }
}

/// Makes one run of the recordings that share a CI run, attempt and variant, and drops copies.
pub fn join_parts<T: RunLike>(parts: impl IntoIterator<Item = T>) -> Vec<T> {
    group(parts, CiRun::clone).into_iter().filter_map(T::join).collect()
}

/// Groups the recordings that share a CI run and a variant, whatever their attempt.
pub fn by_build<T: RunLike>(parts: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    group(parts, |run| run.id.clone())
}

/// A run for each build as its last attempt left it, and a run for each earlier attempt.
pub fn builds_and_earlier_attempts(parts: Vec<Run>, ids: &Ids) -> (Vec<Run>, Vec<Run>) {
    let (mut builds, mut earlier_attempts) = (Vec::new(), Vec::new());
    for parts in by_build(parts) {
        let last = parts.iter().filter_map(|part| part.info.attempt()).max();
        earlier_attempts
            .extend(join_parts(parts.iter().filter(|part| part.info.attempt() < last).cloned()));
        builds.push(latest_executions(parts, ids));
    }
    (builds, earlier_attempts)
}

/// Any other run is a group of its own, and a second copy of a recording is dropped.
fn group<T: RunLike, K: Eq + Hash>(
    parts: impl IntoIterator<Item = T>,
    key: impl Fn(&CiRun) -> K,
) -> Vec<Vec<T>> {
    let mut seen = HashSet::default();
    let is_first = |part: &T| part.info().recorded.as_ref().is_none_or(|r| seen.insert(r.key));
    let groups = group_by(parts.into_iter().filter(is_first).enumerate(), |(index, part)| {
        let build = part.info().recorded.as_ref().zip(part.info().ci_run.as_ref());
        build.map(|(recorded, run)| (key(run), recorded.variant.clone())).ok_or(*index)
    });
    groups.into_iter().map(|group| group.into_iter().map(|(_, part)| part).collect()).collect()
}
