//! What a history keeps of one run: a mark for each test, and the fingerprints of its failures.

use super::marks::{Entry, Marks};
use super::outline::Outline;
use crate::assemble::RunLike;
use crate::identity::{Aliases, Namesake, Origin};
use crate::model::{Case, Fingerprint, Ids, Mark, Run, RunInfo, TestId};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub info: RunInfo,
    pub outline: Outline,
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
            marks: Marks::new(entries),
            fingerprints,
        }
    }

    /// Gives each test one id in all of `runs`, which are newest first.
    pub fn unify_ids(runs: &mut [&mut Self], ids: &Ids) -> Aliases {
        let aliases = Aliases::find(runs.iter().map(|run| run.tests().map(|(id, _)| id)), ids);
        for run in runs.iter_mut().filter(|_| !aliases.is_empty()) {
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
    pub fn executed(&self) -> impl Iterator<Item = (TestId, Origin)> {
        self.marks
            .tests()
            .filter(|entry| entry.mark.is_execution())
            .map(|entry| (entry.id, entry.origin))
    }

    /// The different origins of the tests that have this id.
    pub fn origins(&self, id: TestId) -> &[Origin] {
        self.marks.origins(id)
    }

    pub fn shared_ids(&self) -> impl Iterator<Item = TestId> {
        self.marks.shared_ids()
    }

    fn is_shared(&self, id: TestId) -> bool {
        self.marks.is_shared(id)
    }

    /// The mark of one of the tests that have this id in another run.
    pub fn mark_of(&self, id: TestId, test: Namesake) -> Mark {
        test.find_in(self.origins(id)).map_or(Mark::Absent, |origin| self.marks.mark_at(id, origin))
    }

    /// Its time, if it passed at the first try: some runners add up a retried test's attempts.
    pub fn passing_seconds_of(&self, id: TestId, test: Namesake) -> Option<f64> {
        self.marks.passing_seconds_at(id, test.find_in(self.origins(id))?).map(f64::from)
    }

    /// Whether the run holds a test that `other` does. An id that is not shared is enough.
    pub fn holds(&self, id: TestId, origin: Origin, other: &Self) -> bool {
        if !self.is_shared(id) && !other.is_shared(id) {
            return self.mark(id) != Mark::Absent;
        }
        let test = Namesake { origin, among: other.origins(id), is_shared_elsewhere: true };
        test.find_in(self.origins(id)).is_some()
    }

    /// How that test failed here.
    pub fn fingerprints(
        &self,
        id: TestId,
        test: Namesake,
    ) -> impl Iterator<Item = Fingerprint> + use<'_> {
        let key = (id, test.find_in(self.origins(id)));
        let start = self.fingerprints.partition_point(|(id, origin, _)| (*id, Some(*origin)) < key);
        let own = self.fingerprints[start..]
            .iter()
            .take_while(move |(id, origin, _)| (*id, Some(*origin)) == key);
        own.map(|(.., way)| *way)
    }
}

impl RunLike for Snapshot {
    fn info(&self) -> &RunInfo {
        &self.info
    }

    fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.info
    }

    fn merge(&mut self, other: Self) {
        self.marks = Marks::new(self.marks.tests().chain(other.marks.tests()).collect());
        self.outline.merge(other.outline);
        self.fingerprints.extend(other.fingerprints);
        self.fingerprints.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Outcome, Report, Scope};

    #[test]
    fn durations_are_kept_only_on_request_and_survive_merging() {
        let mut ids = Ids::default();
        let [first, second] = [1.5, 4.0].map(|seconds| {
            let case =
                Case::new(ids.push(&Scope::default(), "t"), 0, Outcome::Passed, Some(seconds));
            let report =
                Report { cases: vec![case], scopes: vec![Scope::default()], ..Report::default() };
            Run { reports: vec![report], ..Run::default() }
        });
        assert_eq!(Snapshot::of(&first).seconds(TestId::at(0)), None);
        let mut both = Snapshot::with_durations(&first);
        both.merge(Snapshot::with_durations(&second));
        assert_eq!([0, 1].map(|id| both.seconds(TestId::at(id))), [Some(1.5), Some(4.0)]);
    }
}
