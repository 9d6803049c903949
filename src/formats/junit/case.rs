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
    /// Flank's `flaky="true"`: it passed in the end, though it holds the failure of an attempt.
    pub is_marked_flaky: bool,
}

/// A case that holds a failure, and a mark that says that it does not count. The mark wins only
/// if the suite's header agrees.
pub struct Disputed {
    index: usize,
    claimed: Outcome,
    /// How many failure elements it holds.
    pub faults: usize,
}

impl Disputed {
    pub fn accept(&self, cases: &mut [Case]) {
        let notes = cases[self.index].full_result_mut();
        notes.outcome = self.claimed;
        if self.claimed == Outcome::Passed {
            notes.attempts.push(Attempt::new(Outcome::Passed, None, Vec::new()));
        }
    }
}

impl OpenCase {
    pub fn new(
        index: usize,
        is_nameless: bool,
        status: Outcome,
        location: Option<Location>,
    ) -> Self {
        let (faults, retries) = (Vec::new(), Vec::new());
        Self {
            index,
            is_nameless,
            status,
            location,
            stated: None,
            faults,
            retries,
            flaked: false,
            is_marked_flaky: false,
        }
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
        !self.stated.is_some_and(Outcome::is_red) && self.status.is_red()
    }

    /// Its children outrank its attributes, except that no skip hides a red status.
    fn outcome(&self) -> Outcome {
        self.stated.filter(|stated| stated.is_red() || !self.status.is_red()).unwrap_or(self.status)
    }

    /// Whether it has failed so far, without saying why.
    pub fn lacks_cause(&self) -> bool {
        let is_red = self.outcome().is_red();
        is_red && self.faults.iter().all(|fault| fault.is_skip || fault.lacks_cause)
    }

    pub fn disputed(&self) -> Option<Disputed> {
        let may_fail = |f: &Fault| f.is_skip && runners::all().any(|r| (r.may_allow_failure)(f));
        let claimed = match self.stated {
            _ if self.status.is_red() => return None,
            Some(stated) if stated.is_red() && self.is_marked_flaky => Outcome::Passed,
            Some(stated) if stated.is_red() && self.faults.iter().any(may_fail) => Outcome::Skipped,
            _ => return None,
        };
        let faults = self.faults.iter().filter(|fault| !fault.is_skip).count();
        Some(Disputed { index: self.index, claimed, faults })
    }

    pub fn finish(mut self, case: &mut Case) {
        if self.is_marked_flaky && self.stated.is_none() && self.retries.is_empty() {
            self.add(Element::Flaky, None, Fault::default());
        }
        let allows_failure = |f: &Fault| f.is_skip && runners::all().any(|r| (r.allows_failure)(f));
        let outcome =
            if self.faults.iter().any(allows_failure) { Outcome::Skipped } else { self.outcome() };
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
        case.full_result_mut().location = self.location;
    }
}
