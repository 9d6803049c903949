//! What a test ran on, where only its suite's name tells: a browser, or a .NET assembly and framework.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::Runner;

pub(super) const UNKNOWN: u32 = 0;
const BROWSERS: [&str; 9] =
    ["chrome", "chromium", "edge", "msedge", "electron", "firefox", "opera", "safari", "webkit"];

/// A bit for each browser that is named, and hashes of the assembly and the framework.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Platform([u32; 3]);

impl Platform {
    /// A browser's version does not matter.
    pub fn of(suite: &str, runner: Runner) -> Self {
        let words = suite.split(|character: char| !character.is_ascii_alphabetic());
        let named = words
            .filter_map(|word| BROWSERS.iter().position(|name| word.eq_ignore_ascii_case(name)));
        // Nothing else in JUnit XML shows that .NET wrote it.
        let runner = if suite.ends_with(".dll") { Runner::Dotnet } else { runner };
        let (assembly, framework) = (runner.quirks().assembly_and_framework)(suite);
        Self([
            named.fold(UNKNOWN, |bits, index| bits | 1 << index),
            hash(assembly),
            hash(framework),
        ])
    }

    /// What a report does not name contradicts no other.
    pub fn may_be(self, other: Self) -> bool {
        self.0.into_iter().zip(other.0).all(|(ours, theirs)| may_be_equal(ours, theirs))
    }
}

pub(super) fn hash(text: &str) -> u32 {
    if text.is_empty() { UNKNOWN } else { xxh3_64(text.as_bytes()) as u32 | 1 }
}

pub(super) fn may_be_equal(ours: u32, theirs: u32) -> bool {
    ours == theirs || ours == UNKNOWN || theirs == UNKNOWN
}
