//! The list of runners, and the questions that are put to all of them.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::driver::Driver;
use super::quirks::Quirks;
use crate::model::{Named, Runner};

impl Runner {
    pub fn quirks(self) -> &'static Quirks {
        match self {
            Self::Unknown => &Quirks::NONE,
            Self::Pytest => &super::pytest::QUIRKS,
            Self::Surefire => &super::maven::QUIRKS,
            Self::Go => &super::go::QUIRKS,
            Self::Nextest => &super::nextest::QUIRKS,
            Self::Node => &super::node::QUIRKS,
            Self::Jest => &super::jest::QUIRKS,
            Self::Vitest => &super::vitest::QUIRKS,
            Self::Mocha => &super::mocha::QUIRKS,
            Self::Playwright => &super::playwright::QUIRKS,
            Self::Rspec => &super::rspec::QUIRKS,
            Self::Phpunit => &super::phpunit::QUIRKS,
            Self::Ctest => &super::ctest::QUIRKS,
            Self::Tap => &super::tap::QUIRKS,
            Self::Bats => &super::bats::QUIRKS,
            Self::Dotnet => &super::dotnet::QUIRKS,
            Self::Karma => &super::karma::QUIRKS,
            Self::Bazel => &super::bazel::QUIRKS,
            Self::Dart => &super::dart::QUIRKS,
            Self::Ginkgo => &super::ginkgo::QUIRKS,
            Self::Catch2 => &super::catch2::QUIRKS,
            Self::Cargo => &super::cargo::QUIRKS,
            Self::Gradle => &super::gradle::QUIRKS,
            Self::Unittest => &super::unittest::QUIRKS,
            Self::Minitest => &super::minitest::QUIRKS,
            Self::Bun => &super::bun::QUIRKS,
            Self::Deno => &super::deno::QUIRKS,
        }
    }

    /// This runner, or if it is not known yet, the first that `fits`.
    pub fn or_recognise(self, fits: impl Fn(&Quirks) -> bool) -> Self {
        match self {
            Self::Unknown => Self::ALL.iter().copied().find(|r| fits(r.quirks())).unwrap_or(self),
            known => known,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Quirks> {
    Runner::ALL.iter().map(|runner| runner.quirks())
}

pub fn drivers() -> impl Iterator<Item = &'static Driver> {
    all().flat_map(|runner| runner.drivers).copied()
}

pub fn is_hook(name: &str) -> bool {
    all().any(|runner| (runner.is_hook)(name))
}

pub fn was_skipped_for_a_failure(message: &str) -> bool {
    all().any(|runner| (runner.follows_a_failure)(message))
}

/// Removes colour codes, however a runner spells them, and control characters.
pub fn clean(text: &str) -> Cow<'_, str> {
    static SPELLED: LazyLock<Vec<&str>> =
        LazyLock::new(|| all().flat_map(|runner| runner.spelled_escapes).copied().collect());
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
