//! What the user and the CI say about which runs count.

use super::branch::{evidence_branch, is_evidence};
use crate::assemble::RunLike;
use crate::model::{Order, Positive, RunInfo};

#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub order: Option<Order>,
    pub last: Option<Positive>,
    /// The user wants only this branch's runs.
    pub branch: Option<&'a str>,
    pub default_branch: Option<&'a str>,
}

impl Selection<'_> {
    /// Leaves the `runs` that were asked for, where no run is judged.
    pub fn apply<T: RunLike>(self, runs: &mut Vec<T>) {
        runs.retain(|run| self.branch.is_none() || is_evidence(run.info(), self.branch));
        runs.drain(..self.last.map_or(0, |last| runs.len().saturating_sub(last.get())));
    }

    /// The branch whose `runs` give evidence about `judged`. `None` for all.
    pub(super) fn evidence_branch<T: RunLike>(
        self,
        judged: &RunInfo,
        runs: &[T],
        is_readable: impl Fn(&T) -> bool,
    ) -> Option<String> {
        let named = self.branch.map(str::to_owned);
        named.or_else(|| evidence_branch(judged, self.default_branch, runs, is_readable))
    }
}
