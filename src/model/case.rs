//! One test's result in one report, with what each of its attempts said.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::{Signature, TestId, enum_with_names};

enum_with_names! {
    /// Ordered from best to worst.
    Outcome {
        Passed = "passed",
        Skipped = "skipped",
        Errored = "errored",
        Failed = "failed",
    }
}

impl Outcome {
    pub fn is_red(self) -> bool {
        self >= Self::Errored
    }
}

/// An id's result in one run. Where it has several cases, the greatest mark stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    #[default]
    Absent,
    Skipped,
    Passed,
    Retried,
    Failed,
}

impl Mark {
    pub fn letter(self) -> char {
        char::from(b"-SPRF"[self as usize])
    }

    pub fn is_execution(self) -> bool {
        self >= Self::Passed
    }

    pub fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::Retried)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A failure or error that stands.
    Failure,
    /// A failed attempt that did not decide the outcome.
    Attempt,
    /// The reason for a skip.
    Skip,
}

/// What a runner said about a failure, a failed attempt or a skip. Missing text is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub role: Role,
    /// The exception or assertion type.
    pub kind: String,
    pub message: String,
    pub details: String,
    /// The lines that say what went wrong, where the message does not.
    pub cause_in_body: String,
    pub signature: Option<Signature>,
    /// The test has no complaint of its own, as a Go parent whose subtest failed.
    pub has_no_complaint: bool,
}

impl Fault {
    pub fn cause(&self) -> &str {
        if self.cause_in_body.is_empty() { &self.message } else { &self.cause_in_body }
    }
}

/// What only the few cases that did not simply pass have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub faults: Vec<Fault>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub failed_reruns: usize,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub id: TestId,
    /// An index in its report's scopes.
    pub scope: u32,
    pub outcome: Outcome,
    /// Passed, but only after a failed attempt.
    pub retried: bool,
    /// NaN if unknown: an `Option` would make every case a quarter larger.
    seconds: f64,
    pub notes: Option<Box<Notes>>,
}

impl Case {
    pub fn new(id: TestId, scope: usize, outcome: Outcome, seconds: Option<f64>) -> Self {
        Self {
            id,
            scope: scope as u32,
            outcome,
            retried: false,
            seconds: seconds.unwrap_or(f64::NAN),
            notes: None,
        }
    }

    pub fn seconds(&self) -> Option<f64> {
        Some(self.seconds).filter(|seconds| !seconds.is_nan())
    }

    pub fn mark(&self) -> Mark {
        match self.outcome {
            Outcome::Failed | Outcome::Errored => Mark::Failed,
            Outcome::Skipped => Mark::Skipped,
            Outcome::Passed if self.retried => Mark::Retried,
            Outcome::Passed => Mark::Passed,
        }
    }

    pub fn faults(&self) -> &[Fault] {
        self.notes.as_ref().map_or(&[], |notes| &notes.faults)
    }

    /// The faults that explain the outcome.
    pub fn deciding_faults(&self) -> impl Iterator<Item = &Fault> {
        let role = match self.outcome {
            Outcome::Failed | Outcome::Errored => Role::Failure,
            Outcome::Skipped => Role::Skip,
            Outcome::Passed => Role::Attempt,
        };
        self.faults().iter().filter(move |fault| fault.role == role)
    }

    pub fn mark_passed_on_retry(&mut self) {
        (self.outcome, self.retried) = (Outcome::Passed, true);
        for fault in self.notes.iter_mut().flat_map(|notes| &mut notes.faults) {
            if fault.role == Role::Failure {
                fault.role = Role::Attempt;
            }
        }
    }

    /// Takes in another attempt at the same test. The worse outcome stands.
    pub fn merge(&mut self, other: Self) {
        self.outcome = self.outcome.max(other.outcome);
        self.retried = (self.retried || other.retried) && self.outcome == Outcome::Passed;
        if let Some(seconds) = other.seconds() {
            self.seconds = self.seconds().unwrap_or(0.0) + seconds;
        }
        match (&mut self.notes, other.notes) {
            (Some(ours), Some(theirs)) => ours.faults.extend(theirs.faults),
            (ours @ None, theirs) => *ours = theirs,
            (Some(_), None) => {}
        }
    }
}

/// Folds each id's `eligible` cases into the first of them. `settle` then sees every case that
/// had repeats, and whether one of them passed.
pub fn fold_repeats(
    cases: impl IntoIterator<Item = Case>,
    eligible: impl Fn(&Case) -> bool,
    settle: impl Fn(&mut Case, bool),
) -> Vec<Case> {
    let mut folded: Vec<Case> = Vec::new();
    let mut indexes: HashMap<TestId, u32> = HashMap::default();
    let mut repeated: HashMap<usize, bool> = HashMap::default();
    for case in cases {
        if !eligible(&case) {
            folded.push(case);
            continue;
        }
        match indexes.entry(case.id) {
            Entry::Vacant(free) => {
                free.insert(folded.len() as u32);
                folded.push(case);
            }
            Entry::Occupied(known) => {
                let index = *known.get() as usize;
                let first = &mut folded[index];
                *repeated.entry(index).or_insert(first.mark().is_pass()) |= case.mark().is_pass();
                first.merge(case);
            }
        }
    }
    for (index, passed) in repeated {
        settle(&mut folded[index], passed);
    }
    folded
}
