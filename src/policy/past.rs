//! The earlier runs that bear on the judged one.

use crate::analysis::{History, Method, Snapshot};
use crate::assemble::{CodeAge, code_ages};
use crate::model::{Mark, RunInfo};

pub struct Past {
    /// The runs that may give evidence, and last the judged one.
    pub history: History,
    /// The earlier runs of the change itself, oldest first. They can count only against it.
    pub own_branch: Vec<Snapshot>,
    /// False if the order of the runs is in doubt.
    pub is_ordered: bool,
    code_ages: [Vec<CodeAge>; 2],
}

/// Runs that follow each other on one branch, oldest first.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub runs: &'a [Snapshot],
    code_ages: &'a [CodeAge],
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
        let code_ages = [(older, &evidence), (&[], &own_branch)].map(|(older, runs)| {
            let infos: Vec<_> = older.iter().chain(runs.iter().map(|run| &run.info)).collect();
            code_ages(&infos, &judged.info).split_off(older.len())
        });
        evidence.push(judged);
        Self {
            history: History::new(evidence, id_count, method),
            own_branch,
            is_ordered: true,
            code_ages,
        }
    }

    /// The history without the judged run.
    pub fn evidence(&self) -> Line<'_> {
        Line { runs: &self.history.runs[..self.code_ages[0].len()], code_ages: &self.code_ages[0] }
    }

    pub fn own(&self) -> Line<'_> {
        Line { runs: &self.own_branch, code_ages: &self.code_ages[1] }
    }
}

impl<'a> Line<'a> {
    pub fn in_code_order(self) -> impl DoubleEndedIterator<Item = &'a Snapshot> + Clone {
        let runs = self.runs.iter().zip(self.code_ages);
        runs.filter(|(_, code_age)| **code_age == CodeAge::InOrder).map(|(run, _)| run)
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
        let kept = |(index, (mark, code_age)): (usize, (&Mark, &CodeAge))| match code_age {
            CodeAge::NewerThanJudged => Mark::Absent,
            CodeAge::OlderThanPrevious if mark.is_pass() && !failed_on_commit_of(index) => {
                Mark::Absent
            }
            CodeAge::OlderThanPrevious | CodeAge::InOrder => *mark,
        };
        marks.iter().zip(self.code_ages).enumerate().map(kept).collect()
    }
}
