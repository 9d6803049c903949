//! The number by which a test is known in memory.

/// An index in the arena of ids. Files are read in parallel, so the numbers differ from one invocation to
/// the next: never let them order anything that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId(pub(super) u32);

impl TestId {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}
