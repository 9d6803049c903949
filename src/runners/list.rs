//! The list of runners, and the questions that are put to all of them.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::driver::Driver;
use super::quirks::Quirks;
use crate::model::{Named, Runner};

struct Unknown;

impl Quirks for Unknown {}

impl Runner {
    pub fn quirks(self) -> &'static dyn Quirks {
        match self {
            Self::Unknown => &Unknown,
            Self::Pytest => &super::pytest::Pytest,
            Self::Surefire => &super::maven::Surefire,
            Self::Go => &super::go::Go,
            Self::Nextest => &super::nextest::Nextest,
            Self::Node => &super::node::Node,
            Self::Jest => &super::jest::Jest,
            Self::Vitest => &super::vitest::Vitest,
            Self::Mocha => &super::mocha::Mocha,
            Self::Playwright => &super::playwright::Playwright,
            Self::Rspec => &super::rspec::Rspec,
            Self::Phpunit => &super::phpunit::Phpunit,
            Self::Ctest => &super::ctest::Ctest,
            Self::Tap => &super::tap::Tap,
            Self::Bats => &super::bats::Bats,
            Self::Dotnet => &super::dotnet::Dotnet,
            Self::Karma => &super::karma::Karma,
            Self::Bazel => &super::bazel::Bazel,
            Self::Dart => &super::dart::Dart,
            Self::Ginkgo => &super::ginkgo::Ginkgo,
            Self::Catch2 => &super::catch2::Catch2,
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

pub fn drivers() -> impl Iterator<Item = &'static Driver> {
    all().filter_map(Quirks::driver)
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
