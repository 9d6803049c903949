//! A failure in a file whose results are not counted, but must be found in those that are.

use std::sync::Arc;

/// Each build tool spells a test in its own way, so it comes with all that it may be called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnreadFailure {
    /// The first is the one to show.
    pub names: Vec<Arc<str>>,
    /// What may stand as its classname. Empty if it is in no class, and then anything may.
    pub classes: Vec<Arc<str>>,
    /// It is a class, or another group of tests, that failed by itself.
    pub is_container: bool,
}
