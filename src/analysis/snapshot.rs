//! What a history keeps of one run: a mark for each test, and the fingerprints of its failures.

use super::marks::{Entry, Marks};
use super::outline::Outline;
use crate::assemble::RunLike;
use crate::identity::{Aliases, Origin, TestIdentity};
use crate::model::{Case, CodeAge, Fingerprint, Ids, Mark, Run, RunInfo, TestId};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub info: RunInfo,
    pub outline: Outline,
    pub code_age: CodeAge,
    marks: Marks,
    /// Sorted.
    fingerprints: Vec<(TestId, Origin, Fingerprint)>,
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
        let mut fingerprints = Vec::new();
        for report in &run.reports {
            let origins = Origin::of_scopes(report);
            for case in &report.cases {
                let (id, origin, mark) = (case.id, origins[case.scope as usize], case.mark());
                entries.push(Entry { id, origin, mark, seconds: seconds(case) });
                if mark >= Mark::Retried {
                    fingerprints.extend(case.fingerprints().map(|way| (id, origin, way)));
                }
            }
        }
        fingerprints.sort_unstable();
        Self {
            info: run.info.clone(),
            outline: Outline::of(run),
            code_age: CodeAge::InOrder,
            marks: Marks::new(entries),
            fingerprints,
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
        }
        aliases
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

    /// The tests that it executed, each of those that share an id by itself.
    pub fn executed(&self) -> impl Iterator<Item = TestIdentity<'_>> {
        let executed = self.marks.tests().filter(|entry| entry.mark.is_execution());
        executed.map(|entry| self.identity(entry.id, entry.origin))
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
