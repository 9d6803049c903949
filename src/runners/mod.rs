//! All that is known of each test runner, a file each.
//!
//! A runner's file also covers its language: `pytest` reads any Python trace, and `surefire` any
//! trace of the JVM.

mod changing;
mod frame;
mod frames;
mod quirks;

mod bats;
mod bazel;
mod catch2;
mod ctest;
mod dart;
mod dotnet;
mod ginkgo;
mod go;
mod jest;
mod karma;
mod mocha;
mod nextest;
mod node;
mod phpunit;
mod playwright;
mod pytest;
mod rspec;
mod surefire;
mod tap;
mod vitest;

use std::borrow::Cow;
use std::sync::LazyLock;

pub use changing::steady_spelling;
pub use dotnet::{class_prefix, only_repeats_failure, says_run_was_aborted};
pub use frame::{Frame, Lookup, is_source_file};
pub use frames::{frames, is_library};
pub use go::enclosing_tests;
pub use quirks::{Quirks, Repeat, Repeated, SuiteHeader, Symptoms};

use crate::model::{Named, Runner};

struct Unknown;

impl Quirks for Unknown {}

impl Runner {
    pub fn quirks(self) -> &'static dyn Quirks {
        match self {
            Self::Unknown => &Unknown,
            Self::Pytest => &pytest::Pytest,
            Self::Surefire => &surefire::Surefire,
            Self::Go => &go::Go,
            Self::Nextest => &nextest::Nextest,
            Self::Node => &node::Node,
            Self::Jest => &jest::Jest,
            Self::Vitest => &vitest::Vitest,
            Self::Mocha => &mocha::Mocha,
            Self::Playwright => &playwright::Playwright,
            Self::Rspec => &rspec::Rspec,
            Self::Phpunit => &phpunit::Phpunit,
            Self::Ctest => &ctest::Ctest,
            Self::Tap => &tap::Tap,
            Self::Bats => &bats::Bats,
            Self::Dotnet => &dotnet::Dotnet,
            Self::Karma => &karma::Karma,
            Self::Bazel => &bazel::Bazel,
            Self::Dart => &dart::Dart,
            Self::Ginkgo => &ginkgo::Ginkgo,
            Self::Catch2 => &catch2::Catch2,
        }
    }

    /// This runner, or if it is not known yet, the first that `fits`.
    pub fn or_recognise(self, fits: impl Fn(&dyn Quirks) -> bool) -> Self {
        match self {
            Self::Unknown => Self::ALL.iter().copied().find(|r| fits(r.quirks())).unwrap_or(self),
            known => known,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static dyn Quirks> {
    Runner::ALL.iter().map(|runner| runner.quirks())
}

pub fn is_hook(name: &str) -> bool {
    all().any(|runner| runner.is_hook(name))
}

pub fn was_skipped_for_a_failure(message: &str) -> bool {
    all().any(|runner| runner.follows_a_failure(message))
}

/// Removes colour codes, however a runner spells them, and control characters.
pub fn clean(text: &str) -> Cow<'_, str> {
    static SPELLED: LazyLock<Vec<&str>> =
        LazyLock::new(|| all().flat_map(Quirks::spelled_escapes).copied().collect());
    crate::text::clean(text, &SPELLED)
}

#[cfg(test)]
mod tests {
    #[test]
    fn spelled_out_colour_codes_are_removed() {
        assert_eq!(super::clean("#x1B[31mred#x1B[0m #x1B[z"), "red #x1B[z");
        assert_eq!(super::clean("&#27;[31mred&amp#27;[0m &#27;"), "red &#27;");
    }
}
