//! Which tests of a run have moved since.

use std::ops::Range;

use crate::model::TestId;

/// A move takes neighbouring ids, so they are kept as ranges.
#[derive(Clone, Debug, Default)]
pub struct Moved(Vec<Range<usize>>);

impl Moved {
    pub fn add(&mut self, ids: impl Iterator<Item = TestId>) {
        let mut all = Vec::from_iter(self.0.drain(..).flatten().chain(ids.map(TestId::index)));
        all.sort_unstable();
        let stretches = all.chunk_by(|a, b| *b <= a + 1);
        self.0 = stretches.map(|ids| ids[0]..ids[ids.len() - 1] + 1).collect();
    }

    pub fn holds(&self, id: TestId) -> bool {
        let after = self.0.partition_point(|range| range.end <= id.index());
        self.0.get(after).is_some_and(|range| range.contains(&id.index()))
    }
}
