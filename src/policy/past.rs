//! The earlier runs that bear on the judged one.

use foldhash::HashSet;

use crate::analysis::{History, Snapshot};
use crate::model::{CodeAge, Mark};

pub struct Past {
    /// The runs that may give evidence, and last the judged one.
    pub history: History,
    /// The earlier runs of the change itself, oldest first. They can count only against it.
    pub own_branch: Vec<Snapshot>,
    /// False if the order of the runs is in doubt.
    pub is_ordered: bool,
}

impl Past {
    /// The history without the judged run.
    pub fn evidence(&self) -> &[Snapshot] {
        self.history.runs.split_last().map_or(&[], |(_, earlier)| earlier)
    }
}

/// A test's `marks` in these `runs`, without those that would make a regression look like a flake: a pass on
/// older code, anything on newer code than the judged, and a hunt, unless it went both ways there under the
/// same conditions. Those of a hunt are not those of a build.
pub fn without_misleading(marks: &[Mark], runs: &[Snapshot]) -> Vec<Mark> {
    let failed_on_commit_of = |index: usize| {
        let mut earlier = runs.iter().zip(marks).take(index);
        earlier.any(|(run, mark)| mark.is_red() && run.info.is_same_commit(&runs[index].info))
    };
    let hunts = |is_wanted: fn(Mark) -> bool| {
        let runs = runs
            .iter()
            .zip(marks)
            .filter(move |(run, mark)| is_wanted(**mark) && !run.info.is_shuffled);
        HashSet::from_iter(runs.filter_map(|(run, _)| run.info.hunt.as_ref()))
    };
    let telling = &hunts(Mark::is_pass) & &hunts(|mark| mark >= Mark::Retried);
    let is_misleading_hunt =
        |index: usize| runs[index].info.hunt.as_ref().is_some_and(|it| !telling.contains(it));
    let kept = |(index, mark): (usize, &Mark)| match runs[index].code_age {
        _ if is_misleading_hunt(index) => Mark::Absent,
        CodeAge::NewerThanJudged => Mark::Absent,
        CodeAge::OlderThanPrevious if mark.is_pass() && !failed_on_commit_of(index) => Mark::Absent,
        CodeAge::OlderThanPrevious | CodeAge::InOrder => *mark,
    };
    marks.iter().enumerate().map(kept).collect()
}
