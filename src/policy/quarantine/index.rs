//! Finding the entries that are about a test, without trying each entry on each test.
//!
//! A pattern can only match a text that holds all its pieces between the stars. So each entry is filed
//! under its rarest piece, and one search through a test's id finds the few entries worth trying.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use jiff::civil::Date;

use super::entry::Quarantine;
use crate::analysis::Listing;
use crate::identity::recorded_seal;
use crate::model::Ids;
use crate::text::tidy_path;

pub struct QuarantineIndex<'a> {
    pub entries: &'a [Quarantine],
    search: Option<AhoCorasick>,
    /// For each piece that is searched for, the entries that are filed under it.
    filed: Vec<Vec<usize>>,
    /// These have no piece, and are tried on every test.
    unfiled: Vec<usize>,
    has_narrowed_entry: bool,
}

impl<'a> QuarantineIndex<'a> {
    pub fn new(entries: &'a [Quarantine]) -> Self {
        let spellings = entries.iter().enumerate().flat_map(|(number, entry)| {
            entry.id_patterns().into_iter().map(move |pattern| (number, pieces(entry, pattern)))
        });
        let (numbers, pieces): (Vec<usize>, Vec<Vec<String>>) = spellings.unzip();
        let mut uses: HashMap<&str, usize> = HashMap::default();
        pieces.iter().flatten().for_each(|piece| *uses.entry(piece).or_default() += 1);
        let mut by_piece: HashMap<Option<&String>, Vec<usize>> = HashMap::default();
        for (entry, pieces) in numbers.into_iter().zip(&pieces) {
            let rarity = |piece: &&String| (uses[piece.as_str()], std::cmp::Reverse(piece.len()));
            by_piece.entry(pieces.iter().min_by_key(rarity)).or_default().push(entry);
        }
        let mut unfiled = by_piece.remove(&None).unwrap_or_default();
        let (rarest, filed): (Vec<_>, Vec<_>) = by_piece.into_iter().unzip();
        let search =
            AhoCorasick::new(rarest.into_iter().flatten()).ok().filter(|_| !filed.is_empty());
        // It can refuse gigabytes of patterns.
        if search.is_none() {
            unfiled = (0..entries.len()).collect();
        }
        let has_narrowed_entry = entries.iter().any(|entry| entry.narrowing() != [None; 3]);
        Self { entries, search, filed, unfiled, has_narrowed_entry }
    }

    /// The indexes of the entries that are about `test`, in order, whether or not they have expired.
    pub fn about(&self, test: Listing, ids: &Ids) -> Vec<usize> {
        let (id, mut found) = (ids.spelling(test.id), self.unfiled.clone());
        // An entry may spell out what the recording masks.
        if recorded_seal(&id).is_some() {
            found.extend(0..self.entries.len());
        } else if let Some(search) = &self.search {
            let mut look_in = |text: &str| {
                let hits = search.find_overlapping_iter(text);
                found.extend(hits.flat_map(|hit| &self.filed[hit.pattern()]));
            };
            look_in(&id);
            ids.short_ids.of(test.id).inspect(|short| look_in(&ids.spelling(*short)));
            if self.has_narrowed_entry {
                look_in(&test.scope.suites);
                look_in(&tidy_path(&test.scope.file));
                look_in(&tidy_path(test.report));
            }
        }
        found.sort_unstable();
        found.dedup();
        found.retain(|entry| self.entries[*entry].is_about(test, ids));
        found
    }

    /// Whether an entry that has not expired is about this test.
    pub fn covers(&self, test: Listing, ids: &Ids, today: Date) -> bool {
        self.about(test, ids).iter().any(|entry| self.entries[*entry].expired(today).is_none())
    }

    /// For each entry, the indexes of the `tests` that it is about.
    pub fn tests_of<'t>(
        &self,
        tests: impl IntoIterator<Item = Listing<'t>>,
        ids: &Ids,
    ) -> Vec<Vec<usize>> {
        let mut matched = vec![Vec::new(); self.entries.len()];
        for (number, test) in tests.into_iter().enumerate() {
            self.about(test, ids).into_iter().for_each(|entry| matched[entry].push(number));
        }
        matched
    }
}

fn pieces(entry: &Quarantine, id_pattern: String) -> Vec<String> {
    let paths = [&entry.file, &entry.report].into_iter().flatten().map(|path| tidy_path(path));
    let patterns: Vec<String> = paths.chain(entry.suite.clone()).chain([id_pattern]).collect();
    let pieces = patterns.iter().flat_map(|pattern| pattern.split('*'));
    pieces.filter(|piece| !piece.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Scope;
    use crate::model::testing::seeded;

    fn entry() -> impl Strategy<Value = Quarantine> {
        let narrowing = || proptest::option::weighted(0.3, "(\\./)?[a/\\\\*]{0,3}");
        ("[ab*.#]{0,4}", narrowing(), narrowing(), narrowing()).prop_map(
            |(test, suite, file, report)| Quarantine {
                test,
                suite,
                file,
                report,
                ..Quarantine::default()
            },
        )
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn it_finds_what_trying_every_entry_would(
            entries in proptest::collection::vec(entry(), 0..30),
            name in "[ab]{1,2}(::)?[ab]{0,2}",
            [suites, file, report] in proptest::array::uniform3("[a/\\\\]{0,3}"),
        ) {
            let mut ids = Ids::default();
            let (id, _) = ids.push(&Scope::default(), &name);
            let scope = Scope { suites: suites.into(), file: file.into(), ..Scope::default() };
            let test = Listing { id, scope: &scope, report: &report };
            let wanted = (0..entries.len()).filter(|entry| entries[*entry].is_about(test, &ids));
            let found = QuarantineIndex::new(&entries).about(test, &ids);
            prop_assert_eq!(found, wanted.collect::<Vec<_>>());
        }
    }
}
