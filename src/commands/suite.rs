//! A suite's successive runs, read in as much detail as a command needs.

use foldhash::HashSet;

use super::runs_request::RunsRequest;
use super::{Context, Error};
use crate::analysis::{
    Class, History, Listing, Method, Roster, Scopes, Setbacks, Snapshot, onset, unrelated,
};
use crate::answer::RunMention;
use crate::assemble::RunLike;
use crate::history::SuccessiveRuns;
use crate::identity::Aliases;
use crate::model::{Ids, Mark, Order, Problem, Run, RunInfo};
use crate::policy::{Quarantine, QuarantineIndex};

/// Each keeps all that the one before it does, and more.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Marks,
    /// Each test's suite and file, which quarantines and owners go by.
    Listings,
    /// Durations, and what each failure cost.
    Costs,
    /// The messages too, which only a page shows.
    Page,
}

/// What is kept of one run.
pub struct RunDetails {
    snapshot: Snapshot,
    roster: Roster,
    setbacks: Setbacks,
}

impl RunDetails {
    pub fn of(run: &Run, detail: Detail, scopes: &Scopes) -> Self {
        let (snapshot, setbacks) = match detail {
            Detail::Marks | Detail::Listings => (Snapshot::of(run), Setbacks::default()),
            _ => (Snapshot::with_durations(run), Setbacks::of(run, detail == Detail::Page)),
        };
        let roster =
            if detail == Detail::Marks { Roster::default() } else { Roster::of(run, scopes) };
        Self { snapshot, roster, setbacks }
    }
}

impl RunLike for RunDetails {
    fn info(&self) -> &RunInfo {
        self.snapshot.info()
    }

    fn merge(&mut self, other: Self) {
        self.snapshot.merge(other.snapshot);
        self.roster.merge(other.roster);
        self.setbacks.merge(other.setbacks);
    }
}

pub struct Suite {
    pub history: History,
    /// Beside each run of the history.
    pub setbacks: Vec<Setbacks>,
    rosters: Vec<Roster>,
    pub detail: Detail,
    pub ids: Ids,
    pub aliases: Aliases,
    pub order: Order,
    pub problems: Vec<Problem>,
}

impl Suite {
    pub fn read(request: &RunsRequest, detail: Detail, context: &Context) -> Result<Self, Error> {
        let (loader, scopes) = (request.loader(context), Scopes::default());
        let keep = |run| RunDetails::of(&run, detail, &scopes);
        let past = loader.runs(&request.path_glob.0, request.selection(), keep)?;
        Ok(Self::new(past, detail, loader.reader.into_ids(), request.method()))
    }

    pub fn empty(method: Method) -> Self {
        let past = SuccessiveRuns { runs: Vec::new(), order: Order::Time, problems: Vec::new() };
        Self::new(past, Detail::Marks, Ids::default(), method)
    }

    pub fn new(past: SuccessiveRuns<RunDetails>, detail: Detail, ids: Ids, method: Method) -> Self {
        let SuccessiveRuns { runs, order, mut problems } = past;
        let parts = runs.into_iter().map(|run| (run.snapshot, run.roster, run.setbacks));
        let (mut snapshots, rosters, setbacks): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
        let aliases = Snapshot::unify_ids(&mut snapshots, &ids);
        let history = History::new(snapshots, ids.len(), method);
        problems.extend(unrelated(&history.runs, ids.len()));
        Self { history, setbacks, rosters, detail, ids, aliases, order, problems }
    }

    /// The tests of the newest `runs`, each as the newest run that holds its id lists it. A run
    /// without tests, as when the build did not compile, is passed over, and the attempts at one
    /// build count once, since a later one may hold only some shards.
    pub fn listings(&self, runs: usize) -> Vec<Listing<'_>> {
        let mut newest_holder = vec![None; self.ids.len()];
        let mut listings = Vec::new();
        let mut builds = HashSet::default();
        for (age, (roster, run)) in self.rosters.iter().zip(&self.history.runs).rev().enumerate() {
            let build = run.info.run_id().ok_or(age);
            if roster.listings().next().is_none()
                || builds.len() == runs && !builds.contains(&build)
            {
                continue;
            }
            // A hunt may have run only a few tests.
            builds.extend(run.info.is_build().then_some(build));
            let named =
                roster.listings().map(|test| Listing { id: self.aliases.newest(test.id), ..test });
            listings.extend(
                named.filter(|test| *newest_holder[test.id.index()].get_or_insert(age) == age),
            );
        }
        listings
    }

    /// The same, but of the tests that share an id only those that have failed, if any has. They are
    /// what the id's row in a history is about.
    pub fn row_listings(&self, runs: usize) -> Vec<Listing<'_>> {
        let (mut listings, history) = (self.listings(runs), &self.history);
        let has_failed = |marks: Vec<Mark>| marks.iter().any(|mark| *mark >= Mark::Retried);
        listings.retain(|test| {
            !history.is_shared(test.id)
                || has_failed(history.marks_in_scope(test.id, test.scope))
                || !has_failed(history.marks(test.id))
        });
        listings
    }

    /// For each id, whether the `entries` excuse all its `tests` today.
    pub fn quarantined(
        &self,
        entries: &[Quarantine],
        tests: &[Listing],
        context: &Context,
    ) -> Vec<bool> {
        let (index, today) = (QuarantineIndex::new(entries), context.today());
        let mut by_id = vec![None; self.ids.len()];
        for test in tests {
            *by_id[test.id.index()].get_or_insert(true) &= index.covers(*test, &self.ids, today);
        }
        by_id.into_iter().map(|all| all == Some(true)).collect()
    }
}

/// The run in which a test's trouble began, and the one in which it last passed before that.
pub fn since(history: &History, marks: &[Mark], class: Class) -> [Option<RunMention>; 2] {
    let (steps, runs) = history.steps(marks);
    let first = onset(&steps, class);
    let before =
        first.and_then(|first| first.checked_sub(1)).filter(|step| marks[runs[*step]].is_pass());
    [first, before].map(|step| Some(RunMention::of(&history.runs[runs[step?]].info)))
}
