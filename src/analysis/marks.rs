//! One mark for each test of a run, in memory that follows the number of its tests.
//!
//! A run's ids mostly have consecutive numbers, since they were numbered as they were read. So
//! the marks are kept as stretches of such ids with one origin, at about a byte for each test.

use std::ops::Range;

use crate::identity::Origin;
use crate::model::{Mark, TestId};

/// Filling a gap this short costs no more than starting a new stretch.
const LONGEST_GAP: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: TestId,
    pub origin: Origin,
    pub mark: Mark,
    pub seconds: Option<f32>,
}

#[derive(Clone, Debug)]
struct Stretch {
    first_id: u32,
    /// Where it starts in the marks, and its length there.
    start: u32,
    length: u32,
    origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// In order of their ids.
    stretches: Vec<Stretch>,
    marks: Vec<Mark>,
    /// Beside each mark, or empty if no entry had a time. NaN is an unknown time.
    seconds: Vec<f32>,
    /// The tests whose id others share, in order. `marks` has only the worst of them.
    namesakes: Vec<Entry>,
    namesake_origins: Vec<Origin>,
}

impl Marks {
    /// An id with several entries gets the worst mark, and the longest time.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by_key(|entry| (entry.id, entry.origin));
        let is_timed = entries.iter().any(|entry| entry.seconds.is_some());
        let mut all = Self { marks: Vec::with_capacity(entries.len()), ..Self::default() };
        for same_id in entries.chunk_by(|a, b| a.id == b.id) {
            if same_id[0].origin != same_id[same_id.len() - 1].origin {
                all.namesakes.extend(same_id.chunk_by(|a, b| a.origin == b.origin).map(worst));
            }
            let entry = worst(same_id);
            let index = all.make_room(entry.id.index(), entry.origin);
            all.marks[index] = entry.mark;
            if is_timed {
                all.seconds.resize(all.marks.len(), f32::NAN);
                all.seconds[index] = entry.seconds.unwrap_or(f32::NAN);
            }
        }
        all.namesake_origins = all.namesakes.iter().map(|entry| entry.origin).collect();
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

    /// The origins of the different tests that have this id, in order.
    pub fn origins(&self, id: TestId) -> &[Origin] {
        match (self.shared(id), self.stretch_of(id)) {
            (shared, Some(stretch)) if shared.is_empty() && self.mark(id) != Mark::Absent => {
                std::slice::from_ref(&stretch.origin)
            }
            (shared, _) => &self.namesake_origins[shared],
        }
    }

    /// The mark and the time of the test that has this id and one of its origins.
    pub fn result(&self, id: TestId, origin: Origin) -> (Mark, Option<f32>) {
        match self.namesakes.binary_search_by_key(&(id, origin), |entry| (entry.id, entry.origin)) {
            Ok(index) => (self.namesakes[index].mark, self.namesakes[index].seconds),
            Err(_) => self
                .index_of(id)
                .map_or((Mark::Absent, None), |index| (self.marks[index], self.seconds_at(index))),
        }
    }

    /// Each origin at least once.
    pub fn all_origins(&self) -> impl Iterator<Item = Origin> {
        self.stretches.iter().map(|stretch| stretch.origin).chain(self.namesake_origins.clone())
    }

    pub fn shared_ids(&self) -> impl Iterator<Item = TestId> {
        self.namesakes.iter().map(|entry| entry.id)
    }

    /// An entry for each test, namesakes apart.
    pub fn tests(&self) -> impl Iterator<Item = Entry> {
        self.entries()
            .filter(|entry| self.shared(entry.id).is_empty())
            .chain(self.namesakes.iter().copied())
    }

    fn shared(&self, id: TestId) -> Range<usize> {
        self.namesakes.partition_point(|entry| entry.id < id)
            ..self.namesakes.partition_point(|entry| entry.id <= id)
    }

    /// The mark of each id, in their order.
    pub fn marks(&self) -> impl Iterator<Item = (TestId, Mark)> {
        let marks = self.stretches.iter().flat_map(|stretch| {
            let marks = &self.marks[stretch.start as usize..][..stretch.length as usize];
            let first = stretch.first_id as usize;
            marks.iter().enumerate().map(move |(offset, mark)| (TestId::at(first + offset), *mark))
        });
        marks.filter(|(_, mark)| *mark != Mark::Absent)
    }

    /// An entry for each id, in their order.
    fn entries(&self) -> impl Iterator<Item = Entry> {
        let entries = self.stretches.iter().flat_map(move |stretch| {
            (0..stretch.length).map(move |offset| {
                let index = (stretch.start + offset) as usize;
                let id = TestId::at((stretch.first_id + offset) as usize);
                let (mark, seconds) = (self.marks[index], self.seconds_at(index));
                Entry { id, origin: stretch.origin, mark, seconds }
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
        let stretch = self.stretch_of(id)?;
        Some((stretch.start + (id.index() as u32 - stretch.first_id)) as usize)
    }

    #[inline]
    fn stretch_of(&self, id: TestId) -> Option<&Stretch> {
        let id = id.index() as u32;
        let after = self.stretches.partition_point(|stretch| stretch.first_id <= id);
        self.stretches[..after].last().filter(|stretch| id - stretch.first_id < stretch.length)
    }

    /// Extends the marks to `id`, which is the greatest so far, and returns its index.
    #[inline]
    fn make_room(&mut self, id: usize, origin: Origin) -> usize {
        match self.stretches.last_mut() {
            Some(last)
                if last.origin == origin
                    && id <= (last.first_id + last.length) as usize + LONGEST_GAP =>
            {
                last.length = id as u32 - last.first_id + 1;
                while self.marks.len() < (last.start + last.length) as usize {
                    self.marks.push(Mark::Absent);
                }
            }
            _ => {
                let start = self.marks.len() as u32;
                self.stretches.push(Stretch { first_id: id as u32, start, length: 1, origin });
                self.marks.push(Mark::Absent);
            }
        }
        self.marks.len() - 1
    }
}

/// One entry for several, which must be at least one.
#[inline]
fn worst(entries: &[Entry]) -> Entry {
    entries[1..].iter().fold(entries[0], |worst, entry| Entry {
        mark: worst.mark.max(entry.mark),
        seconds: if entry.seconds > worst.seconds { entry.seconds } else { worst.seconds },
        ..worst
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: usize, mark: Mark, seconds: Option<f32>) -> Entry {
        Entry { id: TestId::at(id), origin: Origin::default(), mark, seconds }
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
