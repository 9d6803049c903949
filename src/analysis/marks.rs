//! One mark for each test of a run, in memory that follows the number of its tests.
//!
//! A run's ids mostly have consecutive numbers, since they were numbered as they were read. So
//! the marks are kept as stretches of such ids, at about a byte for each test.

use crate::model::{Mark, TestId};

/// Filling a gap this short costs no more than starting a new stretch.
const LONGEST_GAP: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: TestId,
    pub mark: Mark,
    pub seconds: Option<f32>,
}

#[derive(Clone, Debug)]
struct Stretch {
    first_id: u32,
    /// Where it starts in the marks, and its length there.
    start: u32,
    length: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// In order of their ids.
    stretches: Vec<Stretch>,
    marks: Vec<Mark>,
    /// Beside each mark, or empty if no entry had a time. NaN is an unknown time.
    seconds: Vec<f32>,
}

impl Marks {
    /// An id with several entries gets the worst mark, and the longest time.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by_key(|entry| entry.id);
        let is_timed = entries.iter().any(|entry| entry.seconds.is_some());
        let mut all = Self { marks: Vec::with_capacity(entries.len()), ..Self::default() };
        for entry in entries {
            let index = all.make_room(entry.id.index());
            all.marks[index] = all.marks[index].max(entry.mark);
            if is_timed {
                all.seconds.resize(all.marks.len(), f32::NAN);
                all.seconds[index] = all.seconds[index].max(entry.seconds.unwrap_or(f32::NAN));
            }
        }
        all.marks.shrink_to_fit();
        all.seconds.shrink_to_fit();
        all.stretches.shrink_to_fit();
        all
    }

    #[inline]
    pub fn mark(&self, id: TestId) -> Mark {
        self.index_of(id).map_or(Mark::Absent, |index| self.marks[index])
    }

    pub fn seconds(&self, id: TestId) -> Option<f32> {
        self.seconds_at(self.index_of(id)?)
    }

    /// The tests that the run holds, in order of their ids.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let entries = self.stretches.iter().flat_map(move |stretch| {
            (0..stretch.length).map(move |offset| {
                let index = (stretch.start + offset) as usize;
                let id = TestId::at((stretch.first_id + offset) as usize);
                Entry { id, mark: self.marks[index], seconds: self.seconds_at(index) }
            })
        });
        entries.filter(|entry| entry.mark != Mark::Absent)
    }

    #[inline]
    fn seconds_at(&self, index: usize) -> Option<f32> {
        self.seconds.get(index).copied().filter(|seconds| !seconds.is_nan())
    }

    #[inline]
    fn index_of(&self, id: TestId) -> Option<usize> {
        let id = id.index() as u32;
        let after = self.stretches.partition_point(|stretch| stretch.first_id <= id);
        let stretch = &self.stretches[after.checked_sub(1)?];
        let offset = id - stretch.first_id;
        (offset < stretch.length).then_some((stretch.start + offset) as usize)
    }

    /// Extends the marks to `id`, which is the greatest so far, and returns its index.
    #[inline]
    fn make_room(&mut self, id: usize) -> usize {
        match self.stretches.last_mut() {
            Some(last) if id <= (last.first_id + last.length) as usize + LONGEST_GAP => {
                last.length = id as u32 - last.first_id + 1;
                self.marks.resize((last.start + last.length) as usize, Mark::Absent);
            }
            _ => {
                let start = self.marks.len() as u32;
                self.stretches.push(Stretch { first_id: id as u32, start, length: 1 });
                self.marks.push(Mark::Absent);
            }
        }
        self.marks.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: usize, mark: Mark, seconds: Option<f32>) -> Entry {
        Entry { id: TestId::at(id), mark, seconds }
    }

    #[test]
    fn ids_that_lie_far_apart_take_no_room_between_them() {
        let marks = Marks::new(vec![
            entry(9_000_000, Mark::Failed, None),
            entry(1, Mark::Passed, None),
            entry(3, Mark::Skipped, None),
            entry(9_000_000, Mark::Passed, None),
        ]);
        let letters = [0, 1, 2, 3, 4, 9_000_000].map(|id| marks.mark(TestId::at(id)).letter());
        assert_eq!(String::from_iter(letters), "-P-S-F");
        assert_eq!(marks.entries().map(|e| e.id.index()).collect::<Vec<_>>(), [1, 3, 9_000_000]);
        assert_eq!((marks.marks.len(), marks.seconds.len()), (4, 0));
    }

    #[test]
    fn times_are_kept_where_they_are_given() {
        let times = [(2, Some(0.5)), (0, None), (50, Some(3.0)), (50, Some(1.0))];
        let marks = Marks::new(times.map(|(id, seconds)| entry(id, Mark::Passed, seconds)).into());
        let seconds = [0, 1, 2, 50].map(|id| marks.seconds(TestId::at(id)));
        assert_eq!(seconds, [None, None, Some(0.5), Some(3.0)]);
    }
}
