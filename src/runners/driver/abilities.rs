//! What a runner lets `diagnose` and `hunt` vary, and how a user would ask it for a test.

use std::path::Path;

use super::arguments::Arguments;
use crate::model::Selector;

/// Each holds for an attempt whose conditions are exact. A cause is confirmed by new runs, so an ability
/// that a version or a setting takes away costs only a diagnosis, and never makes a wrong one.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub order: TestOrder,
    /// A test that is selected twice runs twice in one process.
    pub repeats: bool,
    /// It can run one subtest without its siblings, though they share their code.
    pub selects_subtests: bool,
    pub has_hash_seed: bool,
    pub has_random_seed: bool,
    /// Its workers are turned off.
    pub has_workers: bool,
    pub discovery: Discovery,
    /// Its own arguments for some tests in their order, if it has any.
    pub own_arguments: fn(OwnCommand) -> Option<Vec<String>>,
}

impl Abilities {
    pub const NONE: Self = Self {
        order: TestOrder::Own,
        repeats: false,
        selects_subtests: false,
        has_hash_seed: false,
        has_random_seed: false,
        has_workers: false,
        discovery: Discovery::WholeRun,
        own_arguments: |_| None,
    };

    /// Those of a runner in which our hook lists, orders and repeats the tests.
    pub const OF_HOOK: Self = Self {
        order: TestOrder::AsSelected,
        repeats: true,
        has_random_seed: true,
        has_workers: true,
        discovery: Discovery::Listing,
        ..Self::NONE
    };
}

#[derive(Clone, Copy)]
pub enum TestOrder {
    Own,
    /// Its own, or a shuffled one with the flags that this makes of a seed.
    Shuffled(fn(u32) -> Vec<String>),
    /// The containers go by their names, forwards or backwards, and the tests in one as selected.
    ByContainer,
    /// As far as the tests' nesting allows. The last stays last.
    AsSelected,
}

/// How to get from a test's name to its selector.
#[derive(Clone, Copy)]
pub enum Discovery {
    /// With nothing selected, it lists every test as skipped. It also tells apart the cases that share
    /// their code.
    Listing,
    /// This guesses the selectors of an id. A wrong guess runs nothing.
    Id(fn(&str) -> Vec<Selector>),
    WholeRun,
}

pub struct OwnCommand<'a> {
    /// Those that the user gave.
    pub arguments: Arguments,
    /// What its hook says is left of them without the tests that they name.
    pub without_tests: Option<&'a [String]>,
    pub tests: &'a [Selector],
    pub directory: &'a Path,
}

impl<'a> OwnCommand<'a> {
    pub fn only_test(&self) -> Option<&'a Selector> {
        self.tests.first().filter(|_| self.tests.len() == 1)
    }

    /// The same, unless a word other than these `subcommands` may name more tests.
    pub fn only_test_beside(&self, subcommands: &[&str]) -> Option<&'a Selector> {
        let is_harmless = |word: &str| word.starts_with('-') || subcommands.contains(&word);
        self.only_test().filter(|_| self.arguments.all().all(is_harmless))
    }

    pub fn relative(&self, file: &str) -> String {
        Path::new(file).strip_prefix(self.directory).unwrap_or(file.as_ref()).display().to_string()
    }

    pub fn with<const N: usize>(mut self, words: [&str; N]) -> Option<Vec<String>> {
        self.arguments.own.extend(words.map(String::from));
        Some(self.arguments.words())
    }
}

/// A regular expression for just `text`, which people can still read.
pub fn readable_pattern(text: &str) -> String {
    let escape =
        |sign: char| r"\^$.*+?()[]{}|".contains(sign).then_some('\\').into_iter().chain([sign]);
    text.chars().flat_map(escape).collect()
}

/// What stands before an id's first `::`, if anything does, and the rest.
pub fn split_id(id: &str) -> (&str, &str) {
    id.split_once("::").unwrap_or(("", id))
}

/// Each end of an id that follows a `::`, for the runners whose names hold that too.
pub fn ends_of_id(id: &str) -> Vec<Selector> {
    let ends = id.match_indices("::").map(|(at, _)| &id[at + 2..]);
    [id].into_iter().chain(ends).map(|name| Selector::new("", &[name])).collect()
}
