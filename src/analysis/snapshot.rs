//! What a history keeps of one run: a byte for each test, and the signatures of its failures.

use crate::model::{Mark, Run, RunInfo, Signature, TestId};
use crate::runs::RunLike;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub info: RunInfo,
    /// The marks of the ids from `first` on. A run's ids lie close together, even when every run
    /// has different ones.
    first: usize,
    marks: Vec<Mark>,
    /// Sorted.
    signatures: Vec<(TestId, Signature)>,
}

impl Snapshot {
    pub fn of(run: &Run) -> Self {
        let mut snapshot = Self { info: run.info.clone(), ..Self::default() };
        snapshot.set_marks(|| run.cases().map(|case| (case.id, case.mark())));
        for case in run.cases().filter(|case| case.mark() >= Mark::Retried) {
            let signatures = case.deciding_faults().filter_map(|fault| fault.signature);
            snapshot.signatures.extend(signatures.map(|signature| (case.id, signature)));
        }
        snapshot.signatures.sort_unstable();
        snapshot
    }

    pub fn mark(&self, id: TestId) -> Mark {
        let index = id.index().wrapping_sub(self.first);
        self.marks.get(index).copied().unwrap_or_default()
    }

    /// The tests that the run holds.
    pub fn tests(&self) -> impl Iterator<Item = (TestId, Mark)> {
        let marks = (self.first..).map(TestId::at).zip(self.marks.iter().copied());
        marks.filter(|(_, mark)| *mark != Mark::Absent)
    }

    pub fn signatures(&self, id: TestId) -> impl Iterator<Item = Signature> {
        let start = self.signatures.partition_point(|(other, _)| *other < id);
        let own = self.signatures[start..].iter().take_while(move |(other, _)| *other == id);
        own.map(|(_, signature)| *signature)
    }

    fn set_marks<I: Iterator<Item = (TestId, Mark)>>(&mut self, results: impl Fn() -> I) {
        let indexes = results().map(|(id, _)| id.index());
        let (first, end) = indexes.fold((usize::MAX, 0), |(a, z), i| (a.min(i), z.max(i + 1)));
        self.first = first.min(end);
        self.marks = vec![Mark::Absent; end - self.first];
        for (id, mark) in results() {
            let worst = &mut self.marks[id.index() - self.first];
            *worst = mark.max(*worst);
        }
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
        let ours =
            Self { first: self.first, marks: std::mem::take(&mut self.marks), ..Self::default() };
        self.set_marks(|| ours.tests().chain(other.tests()));
        self.signatures.extend(other.signatures);
        self.signatures.sort_unstable();
    }
}
