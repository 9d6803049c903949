//! How much of an answer people are shown. JSON is never shortened.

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
}
