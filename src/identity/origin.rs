//! Telling apart the tests that share an id: they lie in different suites or files.

use super::platform::{Platform, UNKNOWN, hash, may_be_equal};
use crate::model::{Report, Scope};
use crate::runners::steady_spelling;
use crate::text::{Masked, is_absolute, tidy_path};

/// A test's suite, file and platform, as hashes: a history holds many of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    suite: u32,
    file: u32,
    /// Of the last component, and only for an absolute path. Its start depends on the machine.
    file_name: u32,
    platform: Platform,
    /// Of the suite and the file before masking, if they hold a secret. A recording does not know them.
    unmasked_suite: u32,
    unmasked_file: u32,
}

impl Origin {
    pub fn of(scope: &Scope) -> Self {
        // As a recording has them.
        let (suites, masked_file) = (Masked::new(&scope.suites), Masked::new(&scope.file));
        let file = tidy_path(&masked_file);
        Self {
            suite: hash(steady_spelling(&suites).as_deref().unwrap_or(&suites)),
            file: hash(&file),
            file_name: hash(file.rsplit('/').next().filter(|_| is_absolute(&file)).unwrap_or("")),
            platform: Platform::of(&suites, scope.runner),
            unmasked_suite: if suites.is_masked() { hash(&scope.suites) } else { UNKNOWN },
            unmasked_file: if masked_file.is_masked() { hash(&scope.file) } else { UNKNOWN },
        }
    }

    /// One for each of the report's scopes.
    pub fn of_scopes(report: &Report) -> Vec<Self> {
        let alike = report
            .scopes
            .chunk_by(|a, b| (&a.suites, &a.file, a.runner) == (&b.suites, &b.file, b.runner));
        alike.flat_map(|scopes| std::iter::repeat_n(Self::of(&scopes[0]), scopes.len())).collect()
    }

    pub(super) fn has_file(self) -> bool {
        self.file != UNKNOWN
    }

    /// Equal for one file on all machines.
    pub(super) fn file_key(self) -> u32 {
        if self.file_name == UNKNOWN { self.file } else { self.file_name }
    }

    pub(super) fn platform(self) -> Platform {
        self.platform
    }

    pub(super) fn in_file_of(self, other: Self) -> Self {
        let Self { file, file_name, unmasked_file, .. } = other;
        Self { file, file_name, unmasked_file, ..self }
    }

    /// Whether nothing but the name of its suite speaks against its being `other`.
    pub(super) fn may_be_but_for_suite(self, other: Self) -> bool {
        let is_same_name = self.file_name != UNKNOWN && self.file_name == other.file_name;
        let may_be_same_file = may_be_equal(self.file, other.file)
            && may_be_equal(self.unmasked_file, other.unmasked_file);
        (may_be_same_file || is_same_name) && self.platform.may_be(other.platform)
    }

    pub(super) fn may_be(self, other: Self) -> bool {
        self.suite == other.suite
            && may_be_equal(self.unmasked_suite, other.unmasked_suite)
            && self.may_be_but_for_suite(other)
    }
}
