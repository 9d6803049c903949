//! Ids that differ from run to run only in parts that change by themselves, in what is masked, or
//! in the folder that their runner was started in.

use foldhash::{HashMap, HashSet};

use super::moves::Moves;
use super::origin::Origin;
use super::seal::seal_of;
use crate::model::{Ids, TestId};
use crate::runners::steady_spelling;
use crate::text::SEAL;

/// Each older spelling of a test, and its newest.
#[derive(Default)]
pub struct Aliases {
    spellings: HashMap<TestId, TestId>,
    /// They are between the newest spellings.
    pub moves: Moves,
}

impl Aliases {
    /// `runs` are newest first. Two such ids in one run are two tests, so neither gets an alias.
    pub fn find<R: IntoIterator<Item = TestId>>(
        runs: impl IntoIterator<Item = R>,
        ids: &Ids,
    ) -> Self {
        let families = families(ids);
        if families.is_empty() {
            return Self::default();
        }
        let (mut newest_first, mut ambiguous) = (Vec::new(), HashSet::default());
        for run in runs {
            let mut firsts = HashMap::default();
            for (id, family) in run.into_iter().filter_map(|id| Some((id, *families.get(&id)?))) {
                let first = *firsts.entry(family).or_insert(id);
                if first != id {
                    ambiguous.extend([first, id]);
                }
            }
            newest_first.extend(firsts);
        }
        let mut newest = HashMap::default();
        let unique = newest_first.into_iter().filter(|(_, id)| !ambiguous.contains(id));
        let aliases = unique.map(|(family, id)| (id, *newest.entry(family).or_insert(id)));
        let spellings = aliases.filter(|(id, newest)| id != newest).collect();
        Self { spellings, moves: Moves::default() }
    }

    /// Whether any two of the `ids` differ only in parts that change by themselves.
    pub fn are_possible(ids: &Ids) -> bool {
        !families(ids).is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty() && self.moves.is_empty()
    }

    pub fn newest(&self, id: TestId) -> TestId {
        self.moves.newest(self.respelled(id))
    }

    /// A test's newest id and origin, as far as they are no guess.
    pub(super) fn place(&self, id: TestId, origin: Origin) -> (TestId, Origin) {
        let id = self.respelled(id);
        let moved = self.moves.of(id, origin).filter(|to| !to.is_guess);
        moved.map_or((id, origin), |to| (to.id, to.origin))
    }

    fn respelled(&self, id: TestId) -> TestId {
        self.spellings.get(&id).copied().unwrap_or(id)
    }
}

/// The ids that share their steady spelling, their seal or their short id with another, each with the first of them.
fn families(ids: &Ids) -> HashMap<TestId, TestId> {
    let (mut firsts, mut families) = (HashMap::default(), HashMap::default());
    let has_seals = ids.any_name_holds(SEAL);
    for id in (0..ids.len()).map(TestId::at) {
        if let Some(short) = ids.short_ids.of(id) {
            families.extend([(short, short), (id, short)]);
            continue;
        }
        let spelling = ids.spelling(id);
        if !has_seals && steady_spelling(&spelling).is_none() {
            continue;
        }
        let first = *firsts.entry(seal_of(&spelling)).or_insert(id);
        if first != id {
            families.extend([(first, first), (id, first)]);
        }
    }
    families
}
