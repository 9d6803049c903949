//! Test ids: how one is spelled from its parts, and the arena that holds each spelling once.

use std::hash::BuildHasher;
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
    /// Holds the ids up to `indexed`, each with its hash, so that growing never touches the text.
    table: HashTable<(u32, TestId)>,
    indexed: usize,
    /// The numbers that went out of use, as an earlier one has the same spelling.
    repeats: foldhash::HashSet<TestId>,
    hasher: foldhash::fast::RandomState,
}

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
        slice(&self.text, &self.ends, id)
    }

    pub fn name(&self, id: TestId, span: NameSpan) -> &str {
        &self.get(id)[span.start as usize..][..span.length as usize]
    }

    /// Gives a new number, even to a known spelling, until [`Self::unify`] or [`Self::adopt`].
    pub fn push(&mut self, scope: &Scope, name: &str) -> (TestId, NameSpan) {
        let span = scope.spell(name, &mut self.text);
        self.ends.push(self.text.len());
        (TestId::at(self.len() - 1), span)
    }

    /// Gives equal spellings the number of the first of them.
    pub fn unify(&mut self) -> Renumbering {
        let new = (self.indexed..self.len()).map(TestId::at);
        let hashes: Vec<u32> = new.clone().map(|id| self.hash(self.get(id))).collect();
        self.table.reserve(hashes.len(), |(hash, _)| widen(*hash));
        let mut numbers: Renumbering = None;
        for (id, hash) in new.zip(hashes) {
            if let Some(first) = self.index(id, hash) {
                self.repeats.insert(id);
                numbers.get_or_insert_with(|| (0..self.len()).map(TestId::at).collect())
                    [id.index()] = first;
            }
        }
        self.indexed = self.len();
        numbers
    }

    /// Takes in another arena's ids, and unifies them with these.
    pub fn adopt(&mut self, other: Self) -> Renumbering {
        if self.ends.is_empty() {
            *self = other;
            return self.unify();
        }
        // Runs list their tests in much the same order, so the next id is usually the one.
        let mut next = TestId(0);
        let renumber = |index| {
            let text = other.get(TestId::at(index));
            let is_next = next.index() < self.len() && self.get(next) == text;
            let is_next = is_next && !self.repeats.contains(&next);
            let id = if is_next { next } else { self.intern(text) };
            next = TestId(id.0 + 1);
            id
        };
        Some((0..other.len()).map(renumber).collect())
    }

    fn intern(&mut self, text: &str) -> TestId {
        let (id, _) = self.push(&Scope::default(), text);
        let first = self.index(id, self.hash(text));
        if first.is_some() {
            self.text.truncate(self.text.len() - text.len());
            self.ends.pop();
        }
        self.indexed = self.len();
        first.unwrap_or(id)
    }

    /// Enters `id` in the table, unless an earlier id has its spelling.
    #[inline]
    fn index(&mut self, id: TestId, hash: u32) -> Option<TestId> {
        let spelling = |id| slice(&self.text, &self.ends, id);
        let same = |&(h, other): &(u32, TestId)| h == hash && spelling(other) == spelling(id);
        let first =
            self.table.entry(widen(hash), same, |(h, _)| widen(*h)).or_insert((hash, id)).get().1;
        (first != id).then_some(first)
    }

    fn hash(&self, text: &str) -> u32 {
        self.hasher.hash_one(text.as_bytes()) as u32
    }
}

/// hashbrown reads both the high and the low bits of a hash, so both must vary.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn slice<'a>(text: &'a str, ends: &[usize], id: TestId) -> &'a str {
    let start = id.index().checked_sub(1).map_or(0, |before| ends[before]);
    &text[start..ends[id.index()]]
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
