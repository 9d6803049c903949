//! What a history keeps of one run: a mark for each test, and the fingerprints of its failures.

use std::ops::Range;

use super::marks::{Entry, Marks};
use super::moved::Moved;
use super::outline::Outline;
use crate::assemble::RunLike;
use crate::identity::{Aliases, Moves, Origin, Roll, TestIdentity};
use crate::model::{Case, CodeAge, Finding, Fingerprint, Ids, Mark, Report, Run, RunInfo, TestId};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub info: RunInfo,
    pub outline: Outline,
    pub code_age: CodeAge,
    /// Its tests that have moved since, by their new ids.
    pub moved: Moved,
    /// Those of them whose move is a guess.
    pub guessed: Moved,
    /// In the newest run, each id that a move has replaced, with the new one.
    pub former_ids: Vec<(TestId, TestId)>,
    marks: Marks,
    /// Sorted.
    fingerprints: Vec<(TestId, Origin, Fingerprint)>,
    /// Sorted.
    findings: Vec<(TestId, Finding)>,
    pub(super) has_cached: bool,
    pub(super) stamped_reports: Vec<StampedTests>,
}

/// Tests with consecutive ids, of a report that holds a timestamp.
#[derive(Clone, Debug)]
pub(super) struct StampedTests {
    pub digest: u64,
    first: u32,
    length: u32,
}

impl StampedTests {
    fn of(report: &Report) -> Vec<Self> {
        let Some(digest) = report.stamped_digest else { return Vec::new() };
        let mut ids = Vec::from_iter(report.cases.iter().map(|case| case.id.index() as u32));
        ids.sort_unstable();
        let stretches = ids.chunk_by(|a, b| a + 1 == *b);
        stretches.map(|ids| Self { digest, first: ids[0], length: ids.len() as u32 }).collect()
    }

    pub fn ids(&self) -> Range<usize> {
        self.first as usize..(self.first + self.length) as usize
    }
}

impl Snapshot {
    pub fn of(run: &Run) -> Self {
        Self::new(run, |_| None)
    }

    /// Also keeps each test's time, which takes five times the memory.
    pub fn with_durations(run: &Run) -> Self {
        Self::new(run, |case| case.seconds().map(|seconds| seconds as f32))
    }

    fn new(run: &Run, seconds: impl Fn(&Case) -> Option<f32>) -> Self {
        let mut entries = Vec::with_capacity(run.reports.iter().map(|r| r.cases.len()).sum());
        let (mut fingerprints, mut findings, mut has_cached) = (Vec::new(), Vec::new(), false);
        for report in &run.reports {
            let origins = Origin::of_scopes(report);
            has_cached |= report.scopes.iter().any(|scope| scope.is_cached);
            for case in &report.cases {
                let (id, origin) = (case.id, origins[case.scope as usize]);
                let mark = match case.mark() {
                    Mark::Passed if has_cached && report.scope(case).is_cached => Mark::Cached,
                    mark => mark,
                };
                entries.push(Entry { id, origin, mark, seconds: seconds(case) });
                if mark >= Mark::Retried {
                    fingerprints.extend(case.fingerprints().map(|way| (id, origin, way)));
                    findings.extend(case.explanation().map(|found| (id, found.finding)));
                }
            }
        }
        fingerprints.sort_unstable();
        findings.sort_unstable();
        Self {
            info: run.info.clone(),
            outline: Outline::of(run),
            code_age: CodeAge::InOrder,
            marks: Marks::new(entries),
            fingerprints,
            findings,
            has_cached,
            stamped_reports: run.reports.iter().flat_map(StampedTests::of).collect(),
            ..Self::default()
        }
    }

    /// Gives each test one spelling of its id in all of `runs`, which are oldest first.
    pub fn unify_spellings<'a>(runs: impl IntoIterator<Item = &'a mut Self>, ids: &Ids) -> Aliases {
        let runs = Vec::from_iter(runs);
        let newest_first = runs.iter().rev().map(|run| run.tests().map(|(id, _)| id));
        let aliases = Aliases::find(newest_first, ids);
        for run in runs.into_iter().filter(|_| !aliases.is_empty()) {
            run.rename(|id, origin| (aliases.newest(id), origin), |id| aliases.newest(id));
        }
        aliases
    }

    /// The same, and gives a test that has moved its newest place.
    pub fn unify_ids<'a>(runs: impl IntoIterator<Item = &'a mut Self>, ids: &Ids) -> Aliases {
        let mut runs = Vec::from_iter(runs);
        let mut aliases = Self::unify_spellings(runs.iter_mut().map(|run| &mut **run), ids);
        aliases.moves = Self::follow_moves(runs, ids);
        aliases
    }

    /// Gives each test its newest place in all of `runs`, which are oldest first.
    pub fn follow_moves<'a>(runs: impl IntoIterator<Item = &'a mut Self>, ids: &Ids) -> Moves {
        let mut runs = Vec::from_iter(runs);
        let Some(newest) = runs.last() else { return Moves::default() };
        // Other branches go on testing the old place until they get the move.
        let is_own = |run: &Self| {
            (&run.info.branch, &run.info.target) == (&newest.info.branch, &newest.info.target)
        };
        let fork = runs.iter().position(|run| is_own(run)).unwrap_or(0);
        let (own, others): (Vec<&Self>, Vec<&Self>) =
            runs[fork..].iter().map(|run| &**run).partition(|run| is_own(run));
        let line = Vec::from_iter(runs[..fork].iter().map(|run| &**run).chain(own));
        let mut moves = Moves::find(&line, ids);
        moves.forget(|old, new| {
            others.iter().any(|run| run.mark(old) != Mark::Absent && run.mark(new) != Mark::Absent)
        });
        if !moves.is_empty() {
            runs.iter_mut().for_each(|run| run.apply_moves(&moves));
        }
        if let Some(newest) = runs.last_mut() {
            newest.former_ids.extend(moves.renamed());
        }
        moves
    }

    /// Gives the tests that have moved since their new place.
    fn apply_moves(&mut self, moves: &Moves) {
        let tests = self.marks.tests();
        let moved = Vec::from_iter(tests.filter_map(|test| moves.of(test.id, test.origin)));
        if moved.is_empty() {
            return;
        }
        self.moved.add(moved.iter().map(|to| to.id));
        self.guessed.add(moved.iter().filter(|to| to.is_guess).map(|to| to.id));
        let place = |id, origin| moves.of(id, origin).map_or((id, origin), |to| (to.id, to.origin));
        self.rename(place, |id| moves.newest(id));
    }

    fn rename(
        &mut self,
        place: impl Fn(TestId, Origin) -> (TestId, Origin),
        new_id: impl Fn(TestId) -> TestId,
    ) {
        let renamed = self.marks.tests().map(|entry| {
            let (id, origin) = place(entry.id, entry.origin);
            Entry { id, origin, ..entry }
        });
        self.marks = Marks::new(renamed.collect());
        for (id, origin, _) in &mut self.fingerprints {
            (*id, *origin) = place(*id, *origin);
        }
        self.fingerprints.sort_unstable();
        self.findings.iter_mut().for_each(|(id, _)| *id = new_id(*id));
        self.findings.sort_unstable();
    }

    pub(super) fn change_marks(&mut self, change: impl Fn(TestId, Mark) -> Mark) {
        let changed = |entry: Entry| Entry { mark: change(entry.id, entry.mark), ..entry };
        self.marks = Marks::new(self.marks.tests().map(changed).collect());
        self.has_cached = self.marks.tests().any(|entry| entry.mark == Mark::Cached);
    }

    pub fn finding(&self, id: TestId) -> Option<Finding> {
        let found = self.findings.binary_search_by_key(&id, |(id, _)| *id);
        found.ok().map(|index| self.findings[index].1)
    }

    /// The worst mark of the tests that have this id.
    pub fn mark(&self, id: TestId) -> Mark {
        self.marks.mark(id)
    }

    pub fn seconds(&self, id: TestId) -> Option<f32> {
        self.marks.seconds(id)
    }

    /// The tests that the run holds.
    pub fn tests(&self) -> impl Iterator<Item = (TestId, Mark)> {
        self.marks.marks()
    }

    /// The tests that its runner got to, each of those that share an id by itself.
    pub fn reached(&self) -> impl Iterator<Item = TestIdentity<'_>> {
        let reached = self.marks.tests().filter(|entry| entry.mark.is_reached());
        reached.map(|entry| self.identity(entry.id, entry.origin))
    }

    /// That of one of its tests.
    pub fn identity(&self, id: TestId, origin: Origin) -> TestIdentity<'_> {
        match self.marks.origins(id) {
            origins @ [only] if self.moved.holds(id) => TestIdentity::new(id, *only, origins),
            origins => TestIdentity::new(id, origin, origins),
        }
    }

    pub fn shared_ids(&self) -> impl Iterator<Item = TestId> {
        self.marks.shared_ids()
    }

    fn find(&self, test: TestIdentity) -> Option<Origin> {
        test.find_in(self.marks.origins(test.id))
    }

    pub fn mark_of(&self, test: TestIdentity) -> Mark {
        self.find(test).map_or(Mark::Absent, |origin| self.marks.result(test.id, origin).0)
    }

    /// Its time, if it passed at the first try: some runners add up a retried test's attempts.
    pub fn passing_seconds_of(&self, test: TestIdentity) -> Option<f64> {
        let (mark, seconds) = self.marks.result(test.id, self.find(test)?);
        seconds.filter(|_| mark == Mark::Passed).map(f64::from)
    }

    /// How that test failed here.
    pub fn fingerprints(&self, test: TestIdentity) -> impl Iterator<Item = Fingerprint> + use<'_> {
        let key = (test.id, self.find(test));
        let start = self.fingerprints.partition_point(|(id, origin, _)| (*id, Some(*origin)) < key);
        let own = self.fingerprints[start..]
            .iter()
            .take_while(move |(id, origin, _)| (*id, Some(*origin)) == key);
        own.map(|(.., way)| *way)
    }
}

/// Unlike a history's row, which is of an id, these leave out other tests that share the id.
pub fn marks_of(test: TestIdentity, runs: &[Snapshot]) -> Vec<Mark> {
    runs.iter().map(|run| run.mark_of(test)).collect()
}

impl Roll for Snapshot {
    fn ids(&self) -> impl Iterator<Item = TestId> {
        self.marks.marks().map(|(id, _)| id)
    }

    fn origins(&self) -> impl Iterator<Item = Origin> {
        self.marks.all_origins()
    }

    fn places(&self) -> impl Iterator<Item = (TestId, Origin)> {
        self.marks.tests().map(|entry| (entry.id, entry.origin))
    }
}

impl RunLike for Snapshot {
    fn info(&self) -> &RunInfo {
        &self.info
    }

    fn merge(&mut self, other: Self) {
        self.info.add_part(&other.info);
        self.marks = Marks::new(self.marks.tests().chain(other.marks.tests()).collect());
        self.outline.merge(other.outline);
        self.has_cached |= other.has_cached;
        self.stamped_reports.extend(other.stamped_reports);
        self.findings.extend(other.findings);
        self.findings.sort_unstable();
        self.fingerprints.extend(other.fingerprints);
        self.fingerprints.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::run_of;
    use crate::model::{Outcome, Scope};

    #[test]
    fn durations_are_kept_only_on_request_and_survive_merging() {
        let mut ids = Ids::default();
        let [first, second] = [1.5, 4.0].map(|seconds| {
            let id = ids.push(&Scope::default(), "t");
            run_of(vec![Case::new(id, 0, Outcome::Passed, Some(seconds))])
        });
        assert_eq!(Snapshot::of(&first).seconds(TestId::at(0)), None);
        let mut both = Snapshot::with_durations(&first);
        both.merge(Snapshot::with_durations(&second));
        assert_eq!([0, 1].map(|id| both.seconds(TestId::at(id))), [Some(1.5), Some(4.0)]);
    }
}
