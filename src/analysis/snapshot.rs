//! What a history keeps of one run: a mark for each test, and the fingerprints of its failures.

use super::marks::{Entry, Marks};
use crate::model::{Case, Fingerprint, Mark, Run, RunInfo, TestId};
use crate::runs::RunLike;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub info: RunInfo,
    marks: Marks,
    /// Sorted.
    fingerprints: Vec<(TestId, Fingerprint)>,
}

impl Snapshot {
    pub fn of(run: &Run) -> Self {
        Self::new(run, |_| None)
    }

    /// Also keeps each test's time, which takes five times the memory.
    #[cfg_attr(not(test), expect(dead_code, reason = "no command compares durations yet"))]
    pub fn with_durations(run: &Run) -> Self {
        Self::new(run, |case| case.seconds().map(|seconds| seconds as f32))
    }

    fn new(run: &Run, seconds: impl Fn(&Case) -> Option<f32>) -> Self {
        let mut entries = Vec::with_capacity(run.reports.iter().map(|r| r.cases.len()).sum());
        let mut fingerprints = Vec::new();
        for case in run.cases() {
            entries.push(Entry { id: case.id, mark: case.mark(), seconds: seconds(case) });
            if case.mark() >= Mark::Retried {
                fingerprints.extend(case.fingerprints().map(|way| (case.id, way)));
            }
        }
        fingerprints.sort_unstable();
        Self { info: run.info.clone(), marks: Marks::new(entries), fingerprints }
    }

    pub fn mark(&self, id: TestId) -> Mark {
        self.marks.mark(id)
    }

    #[cfg_attr(not(test), expect(dead_code, reason = "no command compares durations yet"))]
    pub fn seconds(&self, id: TestId) -> Option<f32> {
        self.marks.seconds(id)
    }

    /// The tests that the run holds.
    pub fn tests(&self) -> impl Iterator<Item = (TestId, Mark)> {
        self.marks.entries().map(|entry| (entry.id, entry.mark))
    }

    pub fn fingerprints(&self, id: TestId) -> impl Iterator<Item = Fingerprint> {
        let start = self.fingerprints.partition_point(|(other, _)| *other < id);
        let own = self.fingerprints[start..].iter().take_while(move |(other, _)| *other == id);
        own.map(|(_, fingerprint)| *fingerprint)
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
        self.marks = Marks::new(self.marks.entries().chain(other.marks.entries()).collect());
        self.fingerprints.extend(other.fingerprints);
        self.fingerprints.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Ids, Outcome, Report, Scope};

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
