//! One test's marks over a history, in memory that follows how often they change.
//!
//! Where ids hold a random value, each run has new ones. A mark for each id in each run would then
//! take gigabytes, nearly all of it to say "absent".

use crate::model::Mark;

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Oldest first. The test is absent from the runs between them.
    streaks: Vec<Streak>,
    runs: usize,
}

/// The same mark in the runs `start..end`.
#[derive(Clone, Copy, Debug)]
struct Streak {
    start: u32,
    end: u32,
    mark: Mark,
}

impl Row {
    /// That of a test that none of these `runs` holds.
    pub fn new(runs: usize) -> Self {
        Self { streaks: Vec::new(), runs }
    }

    /// `run` must be later than all that were added before.
    #[inline]
    pub fn add(&mut self, run: usize, mark: Mark) {
        let start = run as u32;
        match self.streaks.last_mut() {
            Some(last) if last.end == start && last.mark == mark => last.end += 1,
            Some(_) => self.streaks.push(Streak { start, end: start + 1, mark }),
            None => self.streaks = vec![Streak { start, end: start + 1, mark }],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.streaks.is_empty()
    }

    /// The runs that hold the test, each with its mark.
    pub fn held(&self) -> impl Iterator<Item = (usize, Mark)> + Clone {
        let runs = |streak: &Streak| {
            let mark = streak.mark;
            (streak.start..streak.end).map(move |run| (run as usize, mark))
        };
        self.streaks.iter().flat_map(runs)
    }

    /// How many runs have a mark that is `wanted`.
    pub fn count(&self, wanted: impl Fn(Mark) -> bool) -> usize {
        let streaks = self.streaks.iter().filter(|streak| wanted(streak.mark));
        streaks.map(|streak| (streak.end - streak.start) as usize).sum()
    }

    /// A mark for each run.
    pub fn marks(&self) -> Vec<Mark> {
        let mut marks = vec![Mark::Absent; self.runs];
        for Streak { start, end, mark } in &self.streaks {
            marks[*start as usize..*end as usize].fill(*mark);
        }
        marks
    }

    /// A letter for each run.
    pub fn letters(&self) -> String {
        self.marks().into_iter().map(Mark::letter).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_holds_only_its_changes_and_gives_back_every_run() {
        let mut row = Row::new(9);
        let (passed, failed) = (Mark::Passed, Mark::Failed);
        let marks = [(1, passed), (2, passed), (3, failed), (6, failed), (7, failed)];
        marks.iter().for_each(|(run, mark)| row.add(*run, *mark));
        assert_eq!((&*row.letters(), row.streaks.len()), ("-PPF--FF-", 3));
        assert_eq!(row.held().collect::<Vec<_>>(), marks);
        assert_eq!(row.count(|mark| mark == failed), 3);
    }
}
