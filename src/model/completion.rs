//! Whether a runner got to the end. A failure can be let through only if it did.

use super::problem::{Code, Problem};
use super::selector::Selector;

/// It has no default, so that whoever starts a runner must say which it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Completion {
    /// No failure has kept anything from running.
    Complete,
    /// These tests must run again for that. `why` follows "because".
    Outstanding {
        tests: Vec<Selector>,
        why: String,
        /// They have run, and failed. What is outstanding is a check that follows their groups only if those
        /// pass, so running the groups without them will do too.
        is_only_check: bool,
    },
    Unknown(Doubt),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// Nothing watched the runner, so only its reports and earlier runs can tell.
    Unwatched,
    /// A failure may have kept something from running, which only the whole command can make up for.
    /// The text follows "because".
    LeftOut(String),
}

impl Completion {
    pub const UNWATCHED: Self = Self::Unknown(Doubt::Unwatched);

    pub fn left_out(why: impl Into<String>) -> Self {
        Self::Unknown(Doubt::LeftOut(why.into()))
    }

    /// The same, with one more reason to think that something was left out. The first such reason stands.
    pub fn or_left_out(self, why: Option<impl Into<String>>) -> Self {
        match (self, why) {
            (known @ Self::Unknown(Doubt::LeftOut(_)), _) | (known, None) => known,
            (_, Some(why)) => Self::left_out(why),
        }
    }

    /// Why something may not have run, if there is a reason to think so.
    pub fn why_incomplete(&self) -> Option<&str> {
        match self {
            Self::Outstanding { why, .. } | Self::Unknown(Doubt::LeftOut(why)) => Some(why),
            Self::Complete | Self::Unknown(Doubt::Unwatched) => None,
        }
    }

    /// For a gate that would let a failure through.
    pub fn problem(&self) -> Option<Problem> {
        let message =
            format!("a failure cannot be let through, because {}", self.why_incomplete()?);
        Some(Problem::new(Code::LeftOut, message))
    }
}
