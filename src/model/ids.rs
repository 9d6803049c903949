//! Test ids: how one is spelled from its parts, and the arena that holds each spelling once.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use super::Runner;
use super::short_ids::ShortIds;
use super::test_id::TestId;

/// Where a test's own name lies in the tail of its id.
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
    /// The runner took its results from a cache.
    pub is_cached: bool,
}

impl Scope {
    /// What stands before the `::` of an id.
    pub fn owner(&self) -> &str {
        let parts = [&*self.classname, &*self.class, &*self.suites];
        parts.into_iter().find(|p| !p.is_empty()).unwrap_or("")
    }
}

/// Many texts in one allocation.
#[derive(Debug, Default)]
struct Texts {
    text: String,
    ends: Vec<usize>,
}

impl Texts {
    #[inline]
    fn get(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    fn starts_with(&self, other: &Self) -> bool {
        self.ends.starts_with(&other.ends) && self.text.starts_with(&other.text)
    }

    fn append(&mut self, later: &Self) {
        self.ends.extend(later.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&later.text);
    }

    /// Makes one text of all that was written since the last.
    #[inline]
    fn end(&mut self) {
        self.ends.push(self.text.len());
    }
}

/// The spelling of each id, by number.
///
/// Reading a report only appends to it, and equal spellings are found afterwards in one loop.
/// In a table of a million ids, a look-up between two cases would take longer than parsing one.
///
/// Most of a spelling is its class, which its neighbours share. So it is kept in two pieces: the class
/// is its head, and the rest its tail.
#[derive(Debug, Default)]
pub struct Ids {
    heads: Texts,
    /// For each id, an index in `heads`. A class that holds a colon stays in the tail, so that a head
    /// which is not empty always ends at the id's first colon.
    head_of: Vec<u32>,
    tails: Texts,
    /// How many of the ids were searched for equal spellings.
    unified: usize,
    /// Holds the first `in_table` ids. Only adopting a second arena needs it.
    table: Table,
    in_table: usize,
    /// The numbers that went out of use, as an earlier one has the same spelling.
    repeats: foldhash::HashSet<TestId>,
    hasher: foldhash::fast::RandomState,
    pub short_ids: ShortIds,
}

/// A spelling that is cut at its first colon, and so is equal for equal spellings.
type Pieces<'a> = (&'a str, &'a str);

/// Each id with its hash, so that growing never touches the text.
type Table = HashTable<(u32, TestId)>;

/// Each id's new number, or `None` if all keep their own.
pub type Renumbering = Option<Vec<TestId>>;

impl Ids {
    pub fn with_capacity(ids: usize) -> Self {
        let tails = Texts { text: String::with_capacity(ids * 32), ends: Vec::with_capacity(ids) };
        Self { tails, head_of: Vec::with_capacity(ids), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.head_of.len()
    }

    /// As the report has it, so it may hold a secret.
    pub fn spelling(&self, id: TestId) -> String {
        [self.head(id), self.tails.get(id.index())].concat()
    }

    /// How much text they take.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.heads.text.len() + self.tails.text.len()
    }

    pub fn any_name_holds(&self, character: char) -> bool {
        self.tails.text.contains(character)
    }

    /// Orders ids by their spelling.
    pub fn compare(&self, a: TestId, b: TestId) -> Ordering {
        let bytes = |id: TestId| self.head(id).bytes().chain(self.tails.get(id.index()).bytes());
        bytes(a).cmp(bytes(b))
    }

    pub fn name(&self, id: TestId, span: NameSpan) -> &str {
        &self.tails.get(id.index())[span.start as usize..][..span.length as usize]
    }

    /// Gives a new number, even to a known spelling, until [`Self::unify`] or [`Self::adopt`].
    #[inline(always)]
    pub fn push(&mut self, scope: &Scope, name: &str) -> (TestId, NameSpan) {
        let (owner, before) = (scope.owner(), self.tails.text.len());
        if !self.is_last_head(owner) {
            let is_head = !owner.contains(':');
            self.enter_head(if is_head { owner } else { "" });
            self.tails.text.push_str(if is_head { "" } else { owner });
        }
        let tail = &mut self.tails.text;
        if !owner.is_empty() {
            tail.push_str("::");
        }
        let span = NameSpan { start: (tail.len() - before) as u32, length: name.len() as u32 };
        tail.push_str(name);
        if !scope.project.is_empty() {
            tail.extend([" [", &scope.project, "]"]);
        }
        (self.end_id(), span)
    }

    /// Pushes all the ids that were pushed to `later`, in their order.
    pub fn append(&mut self, later: &Self) {
        let enter = |head| {
            self.enter_head(head);
            self.heads.ends.len() as u32 - 1
        };
        let heads: Vec<u32> = later.heads.all().map(enter).collect();
        self.head_of.extend(later.head_of.iter().map(|head| heads[*head as usize]));
        self.tails.append(&later.tails);
    }

    /// Gives equal spellings the number of the first of them.
    pub fn unify(&mut self) -> Renumbering {
        if std::mem::replace(&mut self.unified, self.head_of.len()) == self.len() {
            return None;
        }
        let all = || (0..self.len()).map(TestId::at);
        let hashes = self.hashes();
        let (mut firsts, mut repeats) = (Table::default(), Vec::new());
        for index in may_repeat(&hashes) {
            let id = TestId::at(index);
            match self.find(&firsts, hashes[index], || self.pieces(id)) {
                Some(first) => repeats.push((id, first)),
                None => insert(&mut firsts, id, hashes[index]),
            }
        }
        let mut numbers: Vec<_> = (!repeats.is_empty()).then(all)?.collect();
        for (id, first) in repeats {
            numbers[id.index()] = first;
            self.repeats.insert(id);
        }
        Some(numbers)
    }

    /// Takes in another arena's ids, and unifies them with these.
    pub fn adopt(&mut self, other: Self) -> Renumbering {
        if self.head_of.is_empty() {
            *self = other;
            return self.unify();
        }
        // Most runs hold just the tests of the first, in its order.
        if self.repeats.is_empty() && self.starts_with(&other) {
            return None;
        }
        for id in
            (self.in_table..self.len()).map(TestId::at).filter(|id| !self.repeats.contains(id))
        {
            let hash = self.hash(self.pieces(id));
            insert(&mut self.table, id, hash);
        }
        // Runs list their tests in much the same order, so the next id is usually the one.
        let mut next = TestId(0);
        let renumber = |theirs| {
            let is_next = next.index() < self.len() && self.pieces(next) == other.pieces(theirs);
            let is_next = is_next && (self.repeats.is_empty() || !self.repeats.contains(&next));
            let id = if is_next { next } else { self.intern(&other, theirs) };
            next = TestId(id.0 + 1);
            id
        };
        let numbers = (0..other.len()).map(TestId::at).map(renumber).collect();
        (self.in_table, self.unified) = (self.len(), self.len());
        Some(numbers)
    }

    fn intern(&mut self, other: &Self, theirs: TestId) -> TestId {
        let hash = self.hash(other.pieces(theirs));
        self.find(&self.table, hash, || other.pieces(theirs)).unwrap_or_else(|| {
            self.enter_head(other.head(theirs));
            self.tails.text.push_str(other.tails.get(theirs.index()));
            let id = self.end_id();
            insert(&mut self.table, id, hash);
            id
        })
    }

    /// The text is fetched only where the hash is equal.
    fn find<'a>(
        &self,
        table: &Table,
        hash: u32,
        pieces: impl Fn() -> Pieces<'a>,
    ) -> Option<TestId> {
        let is_same = |&(theirs, id): &(u32, TestId)| theirs == hash && self.pieces(id) == pieces();
        table.find(widen(hash), is_same).map(|(_, id)| *id)
    }

    fn starts_with(&self, other: &Self) -> bool {
        self.head_of.starts_with(&other.head_of)
            && self.heads.starts_with(&other.heads)
            && self.tails.starts_with(&other.tails)
    }

    fn hash(&self, (head, tail): Pieces) -> u32 {
        self.hash_piece(head) ^ self.hash_piece(tail)
    }

    /// The hash of each id. A head is hashed once for all its ids.
    fn hashes(&self) -> Vec<u32> {
        let heads = self.heads.all().map(|head| (!head.is_empty()).then(|| self.hash_piece(head)));
        let heads: Vec<Option<u32>> = heads.collect();
        let hash = |(index, (head, tail)): (usize, (&u32, &str))| match heads[*head as usize] {
            Some(head) => head ^ self.hash_piece(tail),
            None => self.hash(self.pieces(TestId::at(index))),
        };
        self.head_of.iter().zip(self.tails.all()).enumerate().map(hash).collect()
    }

    #[inline]
    fn hash_piece(&self, piece: &str) -> u32 {
        self.hasher.hash_one(piece) as u32
    }

    #[inline]
    fn pieces(&self, id: TestId) -> Pieces<'_> {
        match (self.head(id), self.tails.get(id.index())) {
            ("", whole) => whole.split_at(whole.find(':').unwrap_or(0)),
            pieces => pieces,
        }
    }

    #[inline]
    fn head(&self, id: TestId) -> &str {
        self.heads.get(self.head_of[id.index()] as usize)
    }

    #[inline]
    fn is_last_head(&self, head: &str) -> bool {
        self.heads.ends.len().checked_sub(1).is_some_and(|last| self.heads.get(last) == head)
    }

    fn enter_head(&mut self, head: &str) {
        if !self.is_last_head(head) {
            self.heads.text.push_str(head);
            self.heads.end();
        }
    }

    /// Makes an id of the last head, and of what was written to the tails.
    #[inline]
    fn end_id(&mut self) -> TestId {
        self.tails.end();
        self.head_of.push(self.heads.ends.len() as u32 - 1);
        TestId::at(self.len() - 1)
    }
}

fn insert(table: &mut Table, id: TestId, hash: u32) {
    table.insert_unique(widen(hash), (hash, id), |(hash, _)| widen(*hash));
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
        assert_eq!(ids.spelling(id), "a::B::c::d [e] [webkit]");
        assert_eq!(ids.name(id, name), "c::d [e]");
    }

    #[test]
    fn a_spelling_is_one_id_wherever_its_class_ends() {
        let parts =
            [("a", "b::c"), ("a::b", "c"), ("", "a::b::c"), ("a", "b:c"), ("a:", "b"), ("a", ":b")];
        let arena = || {
            let mut ids = Ids::default();
            for (class, name) in parts {
                let (id, span) = ids.push(&Scope { class: class.into(), ..Scope::default() }, name);
                assert_eq!(ids.name(id, span), name);
            }
            ids
        };
        let (mut all, numbers) = (Ids::default(), [0, 0, 0, 3, 4, 4].map(TestId::at));
        assert_eq!(all.adopt(arena()).unwrap(), numbers);
        assert_eq!(all.adopt(arena()).unwrap(), numbers);
        assert_eq!([0, 4].map(|id| all.spelling(TestId::at(id))), ["a::b::c", "a:::b"]);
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
