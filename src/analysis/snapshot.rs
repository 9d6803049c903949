//! What a history keeps of one run: a mark for each test, and the fingerprints of its failures.

use std::ops::Range;

use super::marks::{Entry, Marks};
use super::outline::Outline;
use crate::assemble::RunLike;
use crate::identity::{Aliases, Origin, TestIdentity};
use crate::model::{Case, CodeAge, Finding, Fingerprint, Ids, Mark, Report, Run, RunInfo, TestId};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub info: RunInfo,
    pub outline: Outline,
    pub code_age: CodeAge,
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
        }
    }

    /// Gives each test one id in all of `runs`, which are oldest first.
    pub fn unify_ids<'a>(runs: impl IntoIterator<Item = &'a mut Self>, ids: &Ids) -> Aliases {
        let runs = Vec::from_iter(runs);
        let newest_first = runs.iter().rev().map(|run| run.tests().map(|(id, _)| id));
        let aliases = Aliases::find(newest_first, ids);
        for run in runs.into_iter().filter(|_| !aliases.is_empty()) {
            let renamed =
                run.marks.tests().map(|entry| Entry { id: aliases.newest(entry.id), ..entry });
            run.marks = Marks::new(renamed.collect());
            run.fingerprints.iter_mut().for_each(|(id, ..)| *id = aliases.newest(*id));
            run.fingerprints.sort_unstable();
            run.findings.iter_mut().for_each(|(id, _)| *id = aliases.newest(*id));
            run.findings.sort_unstable();
        }
        aliases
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
        TestIdentity::new(id, origin, self.marks.origins(id))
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
