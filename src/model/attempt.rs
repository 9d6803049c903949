//! One execution of a test, and what the runner said about it.

use super::{Outcome, Signature};

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    pub faults: Vec<Fault>,
    /// It was made in a run of its own, and not by the runner's own retrying.
    pub is_rerun: bool,
}

impl Attempt {
    pub fn new(outcome: Outcome, seconds: Option<f64>, faults: Vec<Fault>) -> Self {
        Self { outcome, seconds, faults, is_rerun: false }
    }
}

/// What a runner said about a failure or a skip. Missing text is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fault {
    pub is_skip: bool,
    /// The exception or assertion type.
    pub kind: String,
    pub message: String,
    pub details: String,
    /// The lines that say what went wrong, where the message does not.
    pub cause_in_body: String,
    pub signature: Option<Signature>,
    /// It says nothing of its own, as when a Go test fails because a subtest did.
    pub has_no_complaint: bool,
}

impl Fault {
    pub fn cause(&self) -> &str {
        if self.cause_in_body.is_empty() { &self.message } else { &self.cause_in_body }
    }
}
