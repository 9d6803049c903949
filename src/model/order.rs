//! The place of a run among others.

use super::enum_with_names;

enum_with_names! {
    Order {
        Time = "time",
        Path = "path",
    }
}

/// How the code that a run tested compares with that of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CodeAge {
    #[default]
    InOrder,
    /// It is older than that of some run before it.
    OlderThanPrevious,
    NewerThanJudged,
}
