//! A `testcase` that is being read, and the attempts that its children add up to.

use super::element::Element;
use crate::model::{Attempt, Case, Fault, Location, Outcome};
use crate::runners;

pub struct OpenCase {
    /// Its index in the report.
    pub index: usize,
    pub is_nameless: bool,
    /// What its attributes say, which stands unless a child says otherwise.
    status: Outcome,
    location: Option<Location>,
    /// The worst that its children say.
    stated: Option<Outcome>,
    faults: Vec<Fault>,
    /// The other attempts that it lists, all of which failed.
    retries: Vec<Attempt>,
    /// One of those says that the test passed in the end.
    flaked: bool,
}

impl OpenCase {
    pub fn new(
        index: usize,
        is_nameless: bool,
        status: Outcome,
        location: Option<Location>,
    ) -> Self {
        let (faults, retries) = (Vec::new(), Vec::new());
        Self { index, is_nameless, status, location, stated: None, faults, retries, flaked: false }
    }

    pub fn add(&mut self, element: Element, seconds: Option<f64>, fault: Fault) {
        match element.outcome() {
            Some(outcome) => {
                self.stated = self.stated.max(Some(outcome));
                self.faults.reserve_exact(usize::from(self.faults.is_empty()));
                self.faults.push(fault);
            }
            None => {
                self.flaked |= element == Element::Flaky;
                self.retries.push(Attempt::new(Outcome::Failed, seconds, vec![fault]));
            }
        }
    }

    /// Whether it failed by its attributes alone, with no child that a header could count.
    pub fn fails_by_status(&self) -> bool {
        self.stated.is_none() && self.status.is_red()
    }

    pub fn finish(self, case: &mut Case) {
        let allows_failure = |f: &Fault| f.is_skip && runners::all().any(|r| r.allows_failure(f));
        let outcome = if self.faults.iter().any(allows_failure) {
            Outcome::Skipped
        } else {
            self.stated.unwrap_or(self.status)
        };
        let own = Attempt::new(outcome, case.seconds(), self.faults);
        let mut attempts = self.retries;
        match outcome {
            Outcome::Passed if attempts.is_empty() => return,
            // Runners write `rerunFailure` only for a test that never passed.
            Outcome::Passed if !self.flaked => case.set_attempts(Outcome::Failed, attempts),
            // A test that never passed is reported by its first attempt, and others by their last.
            _ => {
                attempts.reserve_exact(1);
                attempts.insert(if outcome.is_red() { 0 } else { attempts.len() }, own);
                case.set_attempts(outcome, attempts);
            }
        }
        case.notes_mut().location = self.location;
    }
}
