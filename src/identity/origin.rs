//! Telling apart the tests that share an id: they lie in different suites or files.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::{Report, Scope};
use crate::runners::steady_spelling;
use crate::text::{Masked, is_absolute, tidy_path};

const UNKNOWN: u32 = 0;

/// A test's suite and file, as hashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    suite: u32,
    file: u32,
    /// Of the last component, and only for an absolute path. Its start depends on the machine.
    file_name: u32,
}

impl Origin {
    pub fn of(scope: &Scope) -> Self {
        let hash = |text: &str| {
            if text.is_empty() { UNKNOWN } else { xxh3_64(text.as_bytes()) as u32 | 1 }
        };
        // As a recording has them.
        let (suites, file) = (Masked::new(&scope.suites), tidy_path(&Masked::new(&scope.file)));
        Self {
            suite: hash(steady_spelling(&suites).as_deref().unwrap_or(&suites)),
            file: hash(&file),
            file_name: hash(file.rsplit('/').next().filter(|_| is_absolute(&file)).unwrap_or("")),
        }
    }

    /// One for each of the report's scopes.
    pub fn of_scopes(report: &Report) -> Vec<Self> {
        let alike = report.scopes.chunk_by(|a, b| a.suites == b.suites && a.file == b.file);
        alike.flat_map(|scopes| std::iter::repeat_n(Self::of(&scopes[0]), scopes.len())).collect()
    }

    fn may_be_in_file_of(self, other: Self) -> bool {
        [UNKNOWN, other.file].contains(&self.file)
            || other.file == UNKNOWN
            || self.file_name != UNKNOWN && self.file_name == other.file_name
    }

    fn may_be(self, other: Self) -> bool {
        self.suite == other.suite && self.may_be_in_file_of(other)
    }
}

/// One of the tests that have an id in a run.
#[derive(Clone, Copy)]
pub struct Namesake<'a> {
    pub origin: Origin,
    /// The different origins of all of them.
    pub among: &'a [Origin],
    /// Some other run shows that different tests have this id.
    pub is_shared_elsewhere: bool,
}

impl Namesake<'_> {
    /// Which of the origins that the id has in another run is this test's. They are sorted.
    pub fn find_in(self, theirs: &[Origin]) -> Option<Origin> {
        match theirs {
            _ if theirs.binary_search(&self.origin).is_ok() => Some(self.origin),
            // A suite's name may depend on the shard or the filter, so for an id that no tests
            // share it does not matter.
            [only] if self.among.len() == 1 && !self.is_shared_elsewhere => {
                self.origin.may_be_in_file_of(*only).then_some(*only)
            }
            _ => {
                let found = only_one(theirs.iter().filter(|their| self.origin.may_be(**their)))?;
                only_one(self.among.iter().filter(|ours| ours.may_be(*found))).and(Some(*found))
            }
        }
    }
}

fn only_one<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of `theirs` the first of `ours` is. Each is `suite:file`.
    fn found(ours: &str, theirs: &str) -> Option<usize> {
        let origins = |text: &str| -> Vec<Origin> {
            let pairs = text.split(' ').map(|pair| pair.split_once(':').unwrap());
            pairs
                .map(|(suites, file)| {
                    Origin::of(&Scope {
                        suites: suites.into(),
                        file: file.into(),
                        ..Scope::default()
                    })
                })
                .collect()
        };
        let (among, theirs) = (origins(ours), origins(theirs));
        let mut sorted = theirs.clone();
        sorted.sort_unstable();
        let found = Namesake { origin: among[0], among: &among, is_shared_elsewhere: false }
            .find_in(&sorted)?;
        theirs.iter().position(|origin| *origin == found)
    }

    #[test]
    fn a_test_is_found_only_where_no_other_could_be_meant() {
        for (ours, theirs, wanted) in [
            ("shard1:", "shard2:", Some(0)),
            ("s:a.js", "s:", Some(0)),
            ("s:/agent1/a.js", "s:/agent2/a.js", Some(0)),
            ("s:api/app.py", "s:worker/app.py", None),
            ("api: worker:", "worker: api:", Some(1)),
            ("api: worker:", "worker:", None),
            ("api:", "worker: web:", None),
            ("api:a.py worker:b.py", "worker: api:", Some(1)),
            ("s:a.js s:b.js", "s:", None),
            ("s:/1/a.js s:/1/b.js", "s:/2/b.js s:/2/a.js", Some(1)),
        ] {
            assert_eq!(found(ours, theirs), wanted, "{ours} in {theirs}");
        }
    }
}
