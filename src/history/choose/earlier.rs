//! The runs before the judged one: those that give evidence, and those of the change itself.

use super::branch::{LONG_LIVED, NO_BRANCH, is_evidence, is_same_change};
use super::code_age::code_ages;
use super::selection::Selection;
use crate::analysis::{History, Method, Snapshot};
use crate::assemble::RunLike;
use crate::model::{Code, CodeAge, Ids, RunInfo};
use crate::policy::Past;

/// Runs before the judged one, oldest first.
#[derive(Clone)]
pub struct Earlier<T = Snapshot> {
    runs: Vec<T>,
    /// The runs that would give evidence, but are older than the last few. They still show which code
    /// is older than which.
    older: Vec<RunInfo>,
    /// The branch whose runs give evidence. It is chosen among all runs, also those that were not read.
    branch: Option<String>,
}

impl<T: RunLike> Earlier<T> {
    /// Runs that are known only by their headers may be damaged further on, which `is_readable` tells.
    pub fn new(
        runs: Vec<T>,
        judged: &RunInfo,
        selection: Selection,
        is_readable: impl Fn(&T) -> bool,
    ) -> Self {
        let branch = selection.evidence_branch(judged, &runs, is_readable);
        Self { runs, older: Vec::new(), branch }
    }

    /// The same choice, with the runs that were taken out in the form in which they were read.
    pub fn with_runs(self, runs: Vec<Snapshot>) -> Earlier {
        Earlier { runs, older: self.older, branch: self.branch }
    }

    /// What to do if no branch may give evidence, since none is known to be the default.
    pub fn advice_on_default_branch(&self) -> Option<String> {
        (self.branch.as_deref() == Some(NO_BRANCH)).then(|| {
            format!(
                "a branch's runs count from {LONG_LIVED} builds on, so give the name of your default \
                 branch as --history-branch"
            )
        })
    }

    /// Takes out the `last` of the runs that give evidence, and the runs of the judged change itself.
    pub fn take_chosen(&mut self, judged: &RunInfo, last: Option<usize>) -> (Vec<T>, Vec<T>) {
        let branch = self.branch.as_deref();
        let (mut evidence, mut own): (Vec<_>, Vec<_>) =
            self.runs.drain(..).partition(|run| is_evidence(run.info(), branch));
        own.retain(|run| is_same_change(run.info(), judged, branch));
        // A long hunt must not push the builds out, with their reds.
        let mut builds = (0..evidence.len()).rev().filter(|run| evidence[*run].info().is_build());
        let older = last.and_then(|last| builds.nth(last)).map_or(0, |newest| newest + 1);
        let older = evidence.drain(..older);
        self.older.extend(older.map(|run| run.info().clone()));
        (evidence, own)
    }
}

impl Earlier {
    pub fn into_past(
        mut self,
        mut judged: Snapshot,
        last: Option<usize>,
        ids: &Ids,
        method: Method,
    ) -> Past {
        Snapshot::unify_spellings(self.runs.iter_mut().chain([&mut judged]), ids);
        let (mut evidence, mut own_branch) = self.take_chosen(&judged.info, last);
        for runs in [&mut evidence, &mut own_branch] {
            Snapshot::follow_moves(runs.iter_mut().chain([&mut judged]), ids);
        }
        for (older, runs) in [(&self.older[..], &mut evidence), (&[], &mut own_branch)] {
            let ages = ages_after(older, runs.iter(), &judged.info);
            runs.iter_mut().zip(ages).for_each(|(run, age)| run.code_age = age);
        }
        evidence.push(judged);
        Past { history: History::new(evidence, ids.len(), method), own_branch, is_ordered: true }
    }

    /// Whether one of the `newest` runs that give evidence is green, and ran to its end.
    pub fn has_green_run(&self, newest: usize, judged: &RunInfo, allowed: &[Code]) -> bool {
        let evidence = self
            .runs
            .iter()
            .filter(|run| run.info.is_build() && is_evidence(&run.info, self.branch.as_deref()));
        let ages = ages_after(&self.older, evidence.clone(), judged);
        let mut newest = evidence.rev().zip(ages.into_iter().rev()).take(newest);
        newest.any(|(run, age)| age == CodeAge::InOrder && run.outline.is_green(allowed))
    }
}

/// The age of the code of each of the `runs`, which follow the `older` ones.
fn ages_after<'a>(
    older: &'a [RunInfo],
    runs: impl Iterator<Item = &'a Snapshot>,
    judged: &RunInfo,
) -> Vec<CodeAge> {
    let infos: Vec<_> = older.iter().chain(runs.map(|run| &run.info)).collect();
    code_ages(&infos, judged).split_off(older.len())
}
