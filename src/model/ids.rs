//! Test ids: how one is spelled from its parts, and the arena that holds each spelling once.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;

use super::Runner;

/// An index in [`Ids`]. Files are read in parallel, so the numbers differ from one invocation to
/// the next: never let them order anything that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId(u32);

impl TestId {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a test's own name lies in the spelling of its id.
#[derive(Clone, Copy, Debug)]
pub struct NameSpan {
    start: u32,
    length: u32,
}

/// What neighbouring cases share: all the parts of their ids but the name, and their file. A part
/// that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    pub classname: Box<str>,
    pub class: Box<str>,
    /// The enclosing suites' names, joined by ` > `.
    pub suites: Arc<str>,
    pub project: Arc<str>,
    /// The source file that holds the tests, as the report spells it. It is no part of an id.
    pub file: Arc<str>,
    pub runner: Runner,
}

impl Scope {
    /// What stands before the `::` of an id.
    pub fn owner(&self) -> &str {
        let parts = [&*self.classname, &*self.class, &*self.suites];
        parts.into_iter().find(|p| !p.is_empty()).unwrap_or("")
    }

    #[inline]
    fn spell(&self, name: &str, id: &mut String) -> NameSpan {
        let before = id.len();
        let owner = self.owner();
        if !owner.is_empty() {
            id.push_str(owner);
            id.push_str("::");
        }
        let span = NameSpan { start: (id.len() - before) as u32, length: name.len() as u32 };
        id.push_str(name);
        if !self.project.is_empty() {
            id.extend([" [", &self.project, "]"]);
        }
        span
    }
}

/// The spelling of each id, by number.
///
/// Reading a report only appends to it, and equal spellings are found afterwards in one loop.
/// In a table of a million ids, a look-up between two cases would take longer than parsing one.
#[derive(Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
    /// How many of the ids were searched for equal spellings.
    unified: usize,
    /// Holds the first `in_table` ids. Only adopting a second arena needs it.
    table: Table,
    in_table: usize,
    /// The numbers that went out of use, as an earlier one has the same spelling.
    repeats: foldhash::HashSet<TestId>,
    hasher: foldhash::fast::RandomState,
}

/// Each id with its hash, so that growing never touches the text.
type Table = HashTable<(u32, TestId)>;

/// Each id's new number, or `None` if all keep their own.
pub type Renumbering = Option<Vec<TestId>>;

impl Ids {
    pub fn with_capacity(ids: usize) -> Self {
        let (text, ends) = (String::with_capacity(ids * 64), Vec::with_capacity(ids));
        Self { text, ends, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, id: TestId) -> &str {
        &self.text[self.span(id)]
    }

    pub fn name(&self, id: TestId, span: NameSpan) -> &str {
        &self.get(id)[span.start as usize..][..span.length as usize]
    }

    /// Gives a new number, even to a known spelling, until [`Self::unify`] or [`Self::adopt`].
    #[inline]
    pub fn push(&mut self, scope: &Scope, name: &str) -> (TestId, NameSpan) {
        let span = scope.spell(name, &mut self.text);
        self.ends.push(self.text.len());
        (TestId::at(self.len() - 1), span)
    }

    /// Gives equal spellings the number of the first of them.
    pub fn unify(&mut self) -> Renumbering {
        if std::mem::replace(&mut self.unified, self.ends.len()) == self.len() {
            return None;
        }
        let hashes: Vec<u32> =
            (0..self.len()).map(|id| self.hash(self.bytes(TestId::at(id)))).collect();
        let (mut firsts, mut numbers) = (Table::default(), None);
        for index in may_repeat(&hashes) {
            let id = TestId::at(index);
            if let Some(first) = self.enter(&mut firsts, id, hashes[index]) {
                self.repeats.insert(id);
                numbers.get_or_insert_with(|| Vec::from_iter((0..self.len()).map(TestId::at)))
                    [index] = first;
            }
        }
        numbers
    }

    /// Takes in another arena's ids, and unifies them with these.
    pub fn adopt(&mut self, other: Self) -> Renumbering {
        if self.ends.is_empty() {
            *self = other;
            return self.unify();
        }
        let mut table = std::mem::take(&mut self.table);
        for id in (self.in_table..self.len()).map(TestId::at) {
            self.enter(&mut table, id, self.hash(self.bytes(id)));
        }
        // Runs list their tests in much the same order, so the next id is usually the one.
        let mut next = TestId(0);
        let renumber = |theirs| {
            let is_next = next.index() < self.len() && self.bytes(next) == other.bytes(theirs);
            let is_next = is_next && (self.repeats.is_empty() || !self.repeats.contains(&next));
            let id = if is_next { next } else { self.intern(other.get(theirs), &mut table) };
            next = TestId(id.0 + 1);
            id
        };
        let numbers = (0..other.len()).map(TestId::at).map(renumber).collect();
        (self.table, self.in_table, self.unified) = (table, self.len(), self.len());
        Some(numbers)
    }

    fn intern(&mut self, text: &str, table: &mut Table) -> TestId {
        let (id, _) = self.push(&Scope::default(), text);
        let first = self.enter(table, id, self.hash(text.as_bytes()));
        if first.is_some() {
            self.text.truncate(self.text.len() - text.len());
            self.ends.pop();
        }
        first.unwrap_or(id)
    }

    /// Enters `id` in `table`, unless an earlier id there has its spelling.
    #[inline]
    fn enter(&self, table: &mut Table, id: TestId, hash: u32) -> Option<TestId> {
        let same = |&(h, other): &(u32, TestId)| h == hash && self.bytes(other) == self.bytes(id);
        let first =
            table.entry(widen(hash), same, |(h, _)| widen(*h)).or_insert((hash, id)).get().1;
        (first != id).then_some(first)
    }

    #[inline]
    fn hash(&self, spelling: &[u8]) -> u32 {
        self.hasher.hash_one(spelling) as u32
    }

    #[inline]
    fn bytes(&self, id: TestId) -> &[u8] {
        &self.text.as_bytes()[self.span(id)]
    }

    #[inline]
    fn span(&self, id: TestId) -> Range<usize> {
        id.index().checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[id.index()]
    }
}

/// The indexes of all `hashes` that are there twice, and of a few others. Sifting them out with two bits
/// for each slot takes a fraction of the time and memory of a table that holds them all.
fn may_repeat(hashes: &[u32]) -> impl Iterator<Item = usize> {
    let words = hashes.len().div_ceil(4).next_power_of_two();
    let slot = move |hash: u32| ((hash / 64) as usize & (words - 1), 1_u64 << (hash % 64));
    let mut sieve = vec![(0, 0); words];
    for (word, bit) in hashes.iter().map(|hash| slot(*hash)) {
        let (once, twice) = &mut sieve[word];
        *twice |= *once & bit;
        *once |= bit;
    }
    (0..hashes.len()).filter(move |index| {
        let (word, bit) = slot(hashes[*index]);
        sieve[word].1 & bit != 0
    })
}

/// hashbrown reads both the high and the low bits of a hash, so both must vary.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_gives_back_its_name() {
        let scope = Scope {
            class: "a::B".into(),
            suites: "unused".into(),
            project: "webkit".into(),
            ..Scope::default()
        };
        let mut ids = Ids::default();
        let (id, name) = ids.push(&scope, "c::d [e]");
        assert_eq!(ids.get(id), "a::B::c::d [e] [webkit]");
        assert_eq!(ids.name(id, name), "c::d [e]");
    }

    #[test]
    fn adopted_ids_meet_their_equals() {
        let arena = |names: &[&str]| {
            let mut ids = Ids::default();
            for name in names {
                ids.push(&Scope::default(), name);
            }
            ids
        };
        let mut all = Ids::default();
        let mut adopt = |names| all.adopt(arena(names)).unwrap();
        assert_eq!(adopt(&["a", "b", "a"]), [0, 1, 0].map(TestId::at));
        assert_eq!(adopt(&["b", "a", "c", "a", "c"]), [1, 0, 3, 0, 3].map(TestId::at));
    }
}
