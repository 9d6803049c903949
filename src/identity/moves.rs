//! Tests that have moved: their class or file is gone, and a new one has most of their names.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::naming::class_and_name;
use super::origin::Origin;
use super::successors::{Group, successors};
use crate::model::{Ids, TestId};

/// The tests of one run. Most histories hold no move, which the first two show at little cost.
pub trait Roll {
    fn ids(&self) -> impl Iterator<Item = TestId>;
    /// Each at least once.
    fn origins(&self) -> impl Iterator<Item = Origin>;
    fn places(&self) -> impl Iterator<Item = (TestId, Origin)>;
}

/// Where a test is now.
#[derive(Clone, Copy)]
pub struct Move {
    pub id: TestId,
    pub origin: Origin,
    /// Other tests may have these names by chance. That is enough to show a history, but no excuse
    /// may rest on it.
    pub is_guess: bool,
}

#[derive(Default)]
pub struct Moves {
    /// By a test's old id and file.
    places: HashMap<(TestId, u32), Move>,
    new_ids: HashMap<TestId, TestId>,
}

/// A test's old place, and the run from which on it has a new one.
struct Step {
    run: usize,
    from: (TestId, Origin),
    to: Move,
}

/// The first and the last run that hold something.
type Span = (usize, usize);

impl Moves {
    /// `runs` are oldest first.
    pub fn find(runs: &[&impl Roll], ids: &Ids) -> Self {
        if runs.len() < 2 {
            return Self::default();
        }
        let mut steps = to_other_classes(runs, ids);
        steps.extend(to_other_files(runs));
        // Newest first, so that a test that moved twice finds the end of its way in one look.
        steps.sort_by_key(|step| std::cmp::Reverse(step.run));
        let mut moves = Self::default();
        for Step { from: (id, origin), to, .. } in steps {
            let end = moves.of(to.id, to.origin).unwrap_or(to);
            let is_guess = to.is_guess || end.is_guess;
            moves.places.insert((id, origin.file_key()), Move { is_guess, ..end });
            moves.new_ids.extend((id != end.id).then_some((id, end.id)));
        }
        moves
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// `None` if the test has not moved.
    pub fn of(&self, id: TestId, origin: Origin) -> Option<Move> {
        match self.places.get(&(id, origin.file_key())) {
            Some(to) => Some(Move { origin: origin.in_file_of(to.origin), ..*to }),
            None => Some(Move { id: *self.new_ids.get(&id)?, origin, is_guess: true }),
        }
    }

    pub fn newest(&self, id: TestId) -> TestId {
        self.new_ids.get(&id).copied().unwrap_or(id)
    }

    /// Each old id with its new one.
    pub fn renamed(&self) -> impl Iterator<Item = (TestId, TestId)> {
        self.new_ids.iter().map(|(old, new)| (*old, *new))
    }

    /// Drops the moves between two ids that turn out to be two tests.
    pub fn forget(&mut self, are_two: impl Fn(TestId, TestId) -> bool) {
        self.new_ids.retain(|old, new| !are_two(*old, *new));
        self.places.retain(|(old, _), to| *old == to.id || self.new_ids.contains_key(old));
    }
}

fn to_other_classes(runs: &[&impl Roll], ids: &Ids) -> Vec<Step> {
    let mut id_spans = vec![(u32::MAX, 0); ids.len()];
    for (run, roll) in (0..).zip(runs) {
        roll.ids().for_each(|id| id_spans[id.index()] = (id_spans[id.index()].0.min(run), run));
    }
    let held = || {
        let spans = id_spans.iter().map(|(first, last)| (*first as usize, *last as usize));
        spans.enumerate().filter(|(_, (first, last))| first <= last)
    };
    if !may_hold_move(held().map(|(_, span)| span), runs.len()) {
        return Vec::new();
    }
    let (mut parts, mut spans) = (vec![None; ids.len()], HashMap::default());
    for (id, span) in held() {
        let spelling = ids.spelling(TestId::at(id));
        let (class, name) = class_and_name(&spelling);
        if !class.is_empty() {
            let [class, name] = [class, name].map(|text| xxh3_64(text.as_bytes()));
            parts[id] = Some((class, name));
            widen(&mut spans, class, span);
        }
    }
    steps(runs, &spans, |id, _| parts[id.index()])
}

/// Where a file is no part of its tests' ids, they keep those when it moves.
fn to_other_files(runs: &[&impl Roll]) -> Vec<Step> {
    let mut spans = HashMap::default();
    for (run, roll) in runs.iter().enumerate() {
        for origin in roll.origins().filter(|origin| origin.has_file()) {
            widen(&mut spans, origin.file_key(), (run, run));
        }
    }
    let place = |id: TestId, origin: Origin| {
        origin.has_file().then(|| (origin.file_key(), id.index() as u64))
    };
    let mut steps = steps(runs, &spans, place);
    // The packages of one repository often share an id, and a row shows both as it is.
    steps.retain(|step| !step.to.is_guess);
    steps
}

fn widen<K: Eq + Hash>(spans: &mut HashMap<K, Span>, key: K, (first, last): Span) {
    let span = spans.entry(key).or_insert((first, last));
    *span = (span.0.min(first), span.1.max(last));
}

/// Whether something begins after something else has ended.
fn may_hold_move(spans: impl Iterator<Item = Span>, runs: usize) -> bool {
    let extremes = |(begins, ends): Span, (first, last): Span| (begins.max(first), ends.min(last));
    let (latest_beginning, earliest_end) = spans.fold((0, runs), extremes);
    latest_beginning > earliest_end
}

/// `place` gives a test's group, which is its class or its file, and its name there.
fn steps<K: Copy + Eq + Hash>(
    runs: &[&impl Roll],
    spans: &HashMap<K, Span>,
    place: impl Fn(TestId, Origin) -> Option<(K, u64)>,
) -> Vec<Step> {
    if !may_hold_move(spans.values().copied(), runs.len()) {
        return Vec::new();
    }
    let (beginnings, ends): (HashSet<usize>, HashSet<usize>) = spans.values().copied().unzip();
    let named = |run: usize| {
        runs[run].places().filter_map(|(id, origin)| {
            let (key, name) = place(id, origin)?;
            Some((key, (name, origin.platform()), (id, origin)))
        })
    };
    let groups = |run: usize, is_wanted: &dyn Fn(Span) -> bool| {
        let mut groups: HashMap<K, Group> = HashMap::default();
        for (key, name, test) in named(run).filter(|(key, ..)| is_wanted(spans[key])) {
            groups.entry(key).or_default().add(name, test);
        }
        groups.into_values()
    };
    // Each comes with the number of tests that its last run had beside it.
    let mut absent: Vec<(Group, usize)> = Vec::new();
    let mut steps = Vec::new();
    for run in 0..runs.len() {
        let size = runs[run].ids().count();
        // A run of a few tests, as of one file, does not show that the others are gone.
        let shows_gone = |others: usize| size > 0 && size * 2 > others;
        if !absent.is_empty() && beginnings.contains(&run) {
            let new = Vec::from_iter(groups(run, &|(first, _)| first == run));
            let old = Vec::from_iter(absent.iter().map(|(group, _)| group));
            // If no id stays, these may be runs of two sibling suites, as one for each database.
            let has_stayer = named(run).any(|(key, ..)| spans[&key].0 < run);
            let mut moved = HashSet::default();
            for found in successors(&old, &new, named(run).map(|(_, name, _)| name)) {
                let is_guess = found.is_guess || !shows_gone(absent[found.old].1);
                let step = |(from, (id, origin)): ((TestId, Origin), _)| {
                    let is_guess = is_guess || !has_stayer && from.0 != id;
                    Step { run, from, to: Move { id, origin, is_guess } }
                };
                steps.extend(old[found.old].pairs_with(&new[found.new]).map(step));
                moved.insert(found.old);
            }
            let mut indexes = 0..;
            absent.retain(|_| indexes.next().is_some_and(|index| !moved.contains(&index)));
        }
        absent.retain(|(_, others)| !shows_gone(*others));
        if ends.contains(&run) && run + 1 < runs.len() {
            absent.extend(groups(run, &|(_, last)| last == run).map(|group| {
                let others = size.saturating_sub(group.len());
                (group, others)
            }));
        }
    }
    steps
}
