//! One execution of a test, and what the runner said about it.

use smallvec::SmallVec;

use super::{Fingerprint, Outcome, Signature};
use crate::text::Masked;

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    /// Nearly always one, which then needs no allocation of its own.
    pub faults: SmallVec<[Fault; 1]>,
    /// It was made in a run of its own, and not by the runner's own retrying.
    pub is_rerun: bool,
    /// That run left out most of the other tests. It is not recorded.
    pub is_narrow: bool,
}

impl Attempt {
    pub fn new(outcome: Outcome, seconds: Option<f64>, faults: Vec<Fault>) -> Self {
        Self { outcome, seconds, faults: faults.into(), is_rerun: false, is_narrow: false }
    }

    /// One of which nothing was said.
    pub fn bare(outcome: Outcome, seconds: Option<f64>) -> Self {
        Self::new(outcome, seconds, Vec::new())
    }
}

/// What a runner said about a failure or a skip. Missing text is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fault {
    pub is_skip: bool,
    /// The exception or assertion type.
    pub kind: Masked,
    /// Of the type before it was masked.
    pub kind_signature: Option<Signature>,
    pub message: Masked,
    /// Shared with the answers that show it, since traces are most of a red run.
    pub details: Masked,
    /// The lines that say what went wrong, where the message does not.
    pub cause_in_body: Masked,
    /// The end of the test's output, where neither says it. It is never recorded.
    pub cause_in_output: Masked,
    /// Neither its message nor its text says what went wrong.
    pub lacks_cause: bool,
    /// Of the message, or of the text where the message is one of a few constants.
    pub signature: Option<Signature>,
    /// Of its cause, wherever that was found. Older recordings lack it.
    pub cause_signature: Option<Signature>,
    /// It says nothing of its own, as when a Go test fails because a subtest did.
    pub has_no_complaint: bool,
}

impl Fault {
    /// What went wrong, where the message does not say.
    pub fn hidden_cause(&self) -> &Masked {
        if self.cause_in_output.is_empty() { &self.cause_in_body } else { &self.cause_in_output }
    }

    pub fn cause(&self) -> &Masked {
        if self.hidden_cause().is_empty() { &self.message } else { self.hidden_cause() }
    }

    /// Equal for faults that are shown as one cause.
    pub fn group(&self) -> Option<Signature> {
        self.cause_signature.filter(|cause| *cause != Signature::NO_CAUSE).or(self.signature)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint {
            kind: self.kind_signature,
            signature: self.signature,
            cause: self.cause_signature,
        }
    }
}
