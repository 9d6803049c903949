//! Answers to text. Each format owns its escaping, so that text from a report stays text.

mod blocks;
pub mod github;
pub mod guard;
pub mod json;
pub mod markdown;
mod phrases;
pub mod table;

/// How much of an answer people are shown. JSON is never shortened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The most entries of each list, if the user said.
    pub limit: Option<usize>,
    /// Whether to list the tests that never failed, too.
    pub all: bool,
}

impl Extent {
    pub fn rows(self) -> usize {
        self.limit.unwrap_or(if self.all { usize::MAX } else { 20 })
    }

    /// The entries to show, and how many more there are.
    fn cut<T>(self, entries: &[T]) -> (&[T], usize) {
        let (shown, rest) = entries.split_at(entries.len().min(self.rows()));
        (shown, rest.len())
    }
}
