//! Test ids: how one is spelled from its parts, and the arena that holds each spelling once.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// A place in [`Ids`]. Files are read in parallel, so the numbers differ from one invocation to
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

/// The parts of an id that neighbouring cases share. A part that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub classname: Box<str>,
    pub class: Box<str>,
    /// The enclosing suites' names, joined by ` > `.
    pub suites: Arc<str>,
    pub project: Arc<str>,
    /// The runner that wrote the cases, where it was recognised.
    pub runner: Arc<str>,
    /// Whether a second case with the same id may be another attempt at the same test.
    pub may_retry: bool,
}

impl Scope {
    /// What stands before the `::` of an id.
    pub fn owner(&self) -> &str {
        let parts = [&*self.classname, &*self.class, &*self.suites];
        parts.into_iter().find(|p| !p.is_empty()).unwrap_or("")
    }

    /// The name in an id that was spelled from this scope.
    pub fn name_in<'a>(&self, id: &'a str) -> &'a str {
        let width = |part: &str, marks| if part.is_empty() { 0 } else { part.len() + marks };
        let end = id.len().saturating_sub(width(&self.project, " []".len()));
        id.get(width(self.owner(), "::".len())..end).unwrap_or(id)
    }

    fn spell(&self, name: &str, id: &mut String) {
        let owner = self.owner();
        if !owner.is_empty() {
            id.push_str(owner);
            id.push_str("::");
        }
        id.push_str(name);
        if !self.project.is_empty() {
            id.extend([" [", &self.project, "]"]);
        }
    }
}

#[derive(Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
    /// Each entry carries its hash, so that growing the table never touches the text.
    table: HashTable<(u32, TestId)>,
    hasher: foldhash::fast::RandomState,
}

impl Ids {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, id: TestId) -> &str {
        slice(&self.text, &self.ends, id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (TestId, &str)> {
        (0..self.len()).map(TestId::at).map(|id| (id, self.get(id)))
    }

    pub fn intern(&mut self, scope: &Scope, name: &str) -> TestId {
        let start = self.text.len();
        scope.spell(name, &mut self.text);
        self.intern_tail(start)
    }

    /// Takes in another arena's ids. Returns their new numbers, or `None` if they keep their own.
    pub fn adopt(&mut self, other: Self) -> Option<Vec<TestId>> {
        if self.ends.is_empty() {
            *self = other;
            return None;
        }
        // Runs list their tests in much the same order, so the next id is usually the one.
        let mut next = TestId(0);
        let renumber = |(_, text)| {
            let id = if next.index() < self.len() && self.get(next) == text {
                next
            } else {
                let start = self.text.len();
                self.text.push_str(text);
                self.intern_tail(start)
            };
            next = TestId(id.0 + 1);
            id
        };
        Some(other.iter().map(renumber).collect())
    }

    fn intern_tail(&mut self, start: usize) -> TestId {
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let (text, ends) = (&self.text, &self.ends);
        let tail = &text[start..];
        let hash = self.hasher.hash_one(tail.as_bytes()) as u32;
        let same = |&(h, id): &(u32, TestId)| h == hash && slice(text, ends, id) == tail;
        match self.table.entry(widen(hash), same, |&(h, _)| widen(h)) {
            Entry::Occupied(known) => {
                self.text.truncate(start);
                known.get().1
            }
            Entry::Vacant(free) => {
                let id = TestId::at(self.ends.len());
                free.insert((hash, id));
                self.ends.push(self.text.len());
                id
            }
        }
    }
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
        let id = ids.intern(&scope, "c::d [e]");
        assert_eq!(ids.get(id), "a::B::c::d [e] [webkit]");
        assert_eq!(scope.name_in(ids.get(id)), "c::d [e]");
    }

    #[test]
    fn adopted_ids_meet_their_equals() {
        let arena = |names: &[&str]| {
            let mut ids = Ids::default();
            for name in names {
                ids.intern(&Scope::default(), name);
            }
            ids
        };
        let mut all = Ids::default();
        assert_eq!(all.adopt(arena(&["a", "b", "a"])), None);
        let numbers = all.adopt(arena(&["b", "c", "a"])).unwrap();
        assert_eq!(numbers, [1, 2, 0].map(TestId::at));
        assert_eq!(all.len(), 3);
    }
}
