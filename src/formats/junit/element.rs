//! The elements of JUnit XML.

use crate::formats::error::Cause;
use crate::formats::xml::Tag;
use crate::model::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    /// `testsuites`, or Eclipse's `testrun`.
    Suites,
    Suite,
    Case,
    Failure,
    Error,
    Skipped,
    /// A failed attempt of a test that passed in the end.
    Flaky,
    /// A failed attempt of a test that never passed.
    Rerun,
    /// Captured output: 0 for standard output, 1 for standard error.
    Output(usize),
    Properties,
    Property,
    Other,
}

impl Element {
    /// Letter case and namespace prefixes are ignored: a `<Failure>` must not pass unseen.
    #[inline]
    pub fn of(tag: &Tag) -> Result<Self, Cause> {
        Ok(match Self::from_name(tag.name()) {
            Self::Other => Self::from_name(&tag.plain_name()?),
            known => known,
        })
    }

    /// The outcome that it gives the case that it lies in.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Failure => Some(Outcome::Failed),
            Self::Error => Some(Outcome::Errored),
            Self::Skipped => Some(Outcome::Skipped),
            _ => None,
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failure | Self::Error)
    }

    /// A piece of a suite holds cases, with no further case or suite inside them.
    pub fn fits_in_piece(self, is_outside_case: bool) -> bool {
        match self {
            Self::Suites | Self::Suite => false,
            Self::Case => is_outside_case,
            _ => !is_outside_case,
        }
    }

    fn from_name(name: &str) -> Self {
        match name {
            "testcase" => Self::Case,
            "testsuite" => Self::Suite,
            "testsuites" | "testrun" => Self::Suites,
            "failure" => Self::Failure,
            "error" => Self::Error,
            "skipped" | "aborted" => Self::Skipped,
            "flakyfailure" | "flakyerror" => Self::Flaky,
            "rerunfailure" | "rerunerror" => Self::Rerun,
            "system-out" => Self::Output(0),
            "system-err" => Self::Output(1),
            "properties" => Self::Properties,
            "property" => Self::Property,
            _ => Self::Other,
        }
    }
}
