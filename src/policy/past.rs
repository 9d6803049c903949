//! The earlier runs that bear on the judged one.

use crate::analysis::{History, Method, Snapshot};
use crate::assemble::{Standing, standings};
use crate::model::{Mark, RunInfo};

pub struct Past {
    /// The runs that may give evidence, and last the judged one.
    pub history: History,
    /// The earlier runs of the change itself, oldest first. They can count only against it.
    pub own_branch: Vec<Snapshot>,
    /// False if the order of the runs is in doubt.
    pub is_ordered: bool,
    standings: [Vec<Standing>; 2],
}

/// Runs that follow each other on one branch, oldest first.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub runs: &'a [Snapshot],
    standings: &'a [Standing],
}

impl Past {
    /// The `older` runs came before the `evidence`, and show only the order of the code.
    pub fn new(
        older: &[RunInfo],
        mut evidence: Vec<Snapshot>,
        own_branch: Vec<Snapshot>,
        judged: Snapshot,
        id_count: usize,
        method: Method,
    ) -> Self {
        let standings = [(older, &evidence), (&[], &own_branch)].map(|(older, runs)| {
            let infos: Vec<_> = older.iter().chain(runs.iter().map(|run| &run.info)).collect();
            standings(&infos, &judged.info).split_off(older.len())
        });
        evidence.push(judged);
        Self {
            history: History::new(evidence, id_count, method),
            own_branch,
            is_ordered: true,
            standings,
        }
    }

    /// The history without the judged run.
    pub fn evidence(&self) -> Line<'_> {
        Line { runs: &self.history.runs[..self.standings[0].len()], standings: &self.standings[0] }
    }

    pub fn own(&self) -> Line<'_> {
        Line { runs: &self.own_branch, standings: &self.standings[1] }
    }
}

impl<'a> Line<'a> {
    pub fn in_turn(self) -> impl DoubleEndedIterator<Item = &'a Snapshot> + Clone {
        let runs = self.runs.iter().zip(self.standings);
        runs.filter(|(_, standing)| **standing == Standing::InTurn).map(|(run, _)| run)
    }

    /// A test's `marks` in these runs, without those that would make a regression look like a
    /// flake: a pass on older code, and anything on newer code than the judged.
    pub fn without_misleading(self, marks: &[Mark]) -> Vec<Mark> {
        let failed_on_commit_of = |index: usize| {
            let commit = &self.runs[index].info.commit;
            let mut earlier = self.runs.iter().zip(marks).take(index);
            commit.is_some()
                && earlier.any(|(run, mark)| *mark == Mark::Failed && run.info.commit == *commit)
        };
        let kept = |(index, (mark, standing)): (usize, (&Mark, &Standing))| match standing {
            Standing::Ahead => Mark::Absent,
            Standing::Late if mark.is_pass() && !failed_on_commit_of(index) => Mark::Absent,
            Standing::Late | Standing::InTurn => *mark,
        };
        marks.iter().zip(self.standings).enumerate().map(kept).collect()
    }
}
