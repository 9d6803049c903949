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

    pub(super) fn may_be_in_file_of(self, other: Self) -> bool {
        [UNKNOWN, other.file].contains(&self.file)
            || other.file == UNKNOWN
            || self.file_name != UNKNOWN && self.file_name == other.file_name
    }

    pub(super) fn may_be(self, other: Self) -> bool {
        self.suite == other.suite && self.may_be_in_file_of(other)
    }
}
