//! One test's result in one report, with its attempts.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    Attempt, Excuse, Explanation, Fault, Fingerprint, Ids, Mark, NameSpan, Outcome, TestId,
};

/// Nearly every case passed at the first try, and a run may hold millions. So all else is boxed.
#[derive(Clone, Debug)]
pub struct Case {
    pub id: TestId,
    /// An index in its report's scopes, which hold the other parts of its id.
    pub scope: u32,
    name: NameSpan,
    /// NaN if unknown: an `Option` would make every case a quarter larger.
    seconds: f64,
    /// `None` for a pass at the first try.
    result: Option<Box<FullResult>>,
}

/// All that a pass at the first try does without.
#[derive(Clone, Debug)]
pub struct FullResult {
    pub outcome: Outcome,
    /// Oldest first, and never empty. A single one lies right here, since following a pointer for each
    /// of many failures is slow.
    pub attempts: SmallVec<[Attempt; 1]>,
    pub location: Option<Location>,
    /// What a gate let its failure through for.
    pub excuse: Option<Excuse>,
    /// Why its failure stands, if it also passed.
    pub explanation: Option<Box<Explanation>>,
}

/// Where a test failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: String,
    pub line: Option<u32>,
    /// The file was already looked up in the checkout, and is not just what a report says.
    pub is_final: bool,
}

impl FullResult {
    fn new(outcome: Outcome, attempts: Vec<Attempt>) -> Box<Self> {
        Box::new(Self {
            outcome,
            attempts: attempts.into(),
            location: None,
            excuse: None,
            explanation: None,
        })
    }
}

impl Case {
    /// A case with one attempt, of which nothing was said.
    #[inline(always)]
    pub fn new(
        (id, name): (TestId, NameSpan),
        scope: usize,
        outcome: Outcome,
        seconds: Option<f64>,
    ) -> Self {
        let result = (outcome != Outcome::Passed)
            .then(|| FullResult::new(outcome, vec![Attempt::bare(outcome, seconds)]));
        Self { id, scope: scope as u32, name, seconds: seconds.unwrap_or(f64::NAN), result }
    }

    pub fn rename(&mut self, (id, name): (TestId, NameSpan)) {
        (self.id, self.name) = (id, name);
    }

    pub fn name<'a>(&self, ids: &'a Ids) -> &'a str {
        ids.name(self.id, self.name)
    }

    /// The time that its report gives it. Reruns have their own, in its attempts.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.seconds).filter(|seconds| !seconds.is_nan())
    }

    #[inline]
    pub fn outcome(&self) -> Outcome {
        self.result.as_ref().map_or(Outcome::Passed, |result| result.outcome)
    }

    #[inline]
    pub fn is_red(&self) -> bool {
        self.outcome().is_red()
    }

    /// Whether it passed, but only after a failed attempt.
    pub fn was_retried(&self) -> bool {
        self.mark() == Mark::Retried
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        match self.outcome() {
            Outcome::Failed | Outcome::Errored => match self.explanation() {
                Some(Explanation { is_flake: true, .. }) => Mark::Flaked,
                None => Mark::Failed,
                Some(_) => Mark::FailedForCause,
            },
            Outcome::Skipped => Mark::Skipped,
            Outcome::Passed if self.attempts().iter().any(|a| a.outcome.is_red()) => Mark::Retried,
            Outcome::Passed => Mark::Passed,
        }
    }

    /// Empty for a pass at the first try.
    #[inline]
    pub fn attempts(&self) -> &[Attempt] {
        self.result.as_ref().map_or(&[], |result| &result.attempts)
    }

    /// Whether it was red when its runner ended, though a rerun may have cleared it since.
    pub fn failed_at_first(&self) -> bool {
        self.is_red() || self.attempts().iter().any(|attempt| attempt.is_rerun)
    }

    pub fn rerun_seconds(&self) -> Option<f64> {
        let reruns = self.attempts().iter().filter(|attempt| attempt.is_rerun);
        reruns.filter_map(|attempt| attempt.seconds).reduce(|sum, seconds| sum + seconds)
    }

    pub fn excuse(&self) -> Option<Excuse> {
        self.result.as_ref()?.excuse
    }

    pub fn explanation(&self) -> Option<&Explanation> {
        self.result.as_ref()?.explanation.as_deref()
    }

    /// How often it failed again in a rerun.
    pub fn failed_reruns(&self) -> usize {
        let failed = self.attempts().iter().filter(|attempt| attempt.outcome.is_red());
        failed.skip(1).filter(|attempt| attempt.is_rerun).count()
    }

    pub fn location(&self) -> Option<&Location> {
        self.result.as_ref()?.location.as_ref()
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> + Clone {
        self.attempts().iter().flat_map(|attempt| &attempt.faults)
    }

    /// The faults that explain the outcome: why it was skipped, or else how it failed.
    pub fn deciding_faults(&self) -> impl Iterator<Item = &Fault> + Clone {
        let is_skip = self.outcome() == Outcome::Skipped;
        self.faults().filter(move |fault| fault.is_skip == is_skip)
    }

    /// The fault whose message stands for the case: the first that says something.
    pub fn main_fault(&self) -> Option<&Fault> {
        let mut telling = self.deciding_faults().filter(|fault| fault.group().is_some());
        let first = telling.clone().find(|fault| !fault.lacks_cause);
        first.or_else(|| telling.next()).or_else(|| self.deciding_faults().next())
    }

    /// How it failed. A failure without any fault has one that says nothing.
    pub fn fingerprints(&self) -> impl Iterator<Item = Fingerprint> {
        let blank = self.deciding_faults().next().is_none().then(Fingerprint::default);
        self.deciding_faults().map(Fault::fingerprint).chain(blank)
    }

    pub fn set_attempts(&mut self, outcome: Outcome, attempts: Vec<Attempt>) {
        self.result = Some(FullResult::new(outcome, attempts));
    }

    /// A pass at the first try has none until this is called.
    pub fn full_result_mut(&mut self) -> &mut FullResult {
        let seconds = self.seconds();
        self.result.get_or_insert_with(|| {
            FullResult::new(Outcome::Passed, vec![Attempt::bare(Outcome::Passed, seconds)])
        })
    }

    /// Puts the runner's own failed attempts ahead of its last one.
    pub fn add_earlier_attempts(&mut self, earlier: Vec<Attempt>) {
        self.full_result_mut().attempts.insert_many(0, earlier);
    }

    /// Takes in a later case of the same test. The worse outcome stands.
    pub fn merge(&mut self, mut later: Self) {
        let (ours, theirs) = (self.full_result_mut(), later.full_result_mut());
        ours.outcome = ours.outcome.max(theirs.outcome);
        ours.attempts.append(&mut theirs.attempts);
        ours.location = ours.location.take().or(theirs.location.take());
        if let Some(seconds) = later.seconds() {
            self.seconds = self.seconds().unwrap_or(0.0) + seconds;
        }
    }

    /// Adds what a rerun showed of this failure. A pass clears it.
    pub fn add_rerun(&mut self, attempt: Attempt) {
        let result = self.full_result_mut();
        if attempt.outcome == Outcome::Passed {
            result.outcome = Outcome::Passed;
        }
        result.attempts.push(Attempt { is_rerun: true, ..attempt });
    }

    /// Makes its last failure stand, though it has passed since.
    pub fn reopen(&mut self) {
        let result = self.full_result_mut();
        let outcomes = result.attempts.iter().map(|attempt| attempt.outcome);
        result.outcome = outcomes.rev().find(|outcome| outcome.is_red()).unwrap_or(result.outcome);
    }
}

/// Merges the cases that have the same `key` into the first of them, and then lets `settle`
/// decide how each merged case ended. A case without a key is left alone.
pub fn fold_repeats<K: Eq + Hash>(
    cases: impl IntoIterator<Item = Case>,
    key: impl Fn(&Case) -> Option<K>,
    settle: impl Fn(&mut FullResult),
) -> Vec<Case> {
    let mut folded: Vec<Case> = Vec::new();
    let mut firsts: HashMap<K, u32> = HashMap::default();
    let mut merged = foldhash::HashSet::default();
    for case in cases {
        match key(&case).map(|key| firsts.entry(key)) {
            None => folded.push(case),
            Some(Entry::Vacant(first)) => {
                first.insert(folded.len() as u32);
                folded.push(case);
            }
            Some(Entry::Occupied(first)) => {
                merged.insert(*first.get());
                folded[*first.get() as usize].merge(case);
            }
        }
    }
    for index in merged {
        settle(folded[index as usize].full_result_mut());
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Scope;

    #[test]
    fn a_passed_case_stays_small() {
        assert!(size_of::<Case>() <= 32);
    }

    #[test]
    fn each_attempt_keeps_its_time() {
        let id = Ids::default().push(&Scope::default(), "t");
        let mut case = Case::new(id, 0, Outcome::Failed, Some(30.0));
        case.add_rerun(Attempt::bare(Outcome::Passed, Some(2.0)));
        let attempts: Vec<_> = case.attempts().iter().map(|a| (a.outcome, a.seconds)).collect();
        assert_eq!(attempts, [(Outcome::Failed, Some(30.0)), (Outcome::Passed, Some(2.0))]);
        assert!(case.was_retried());
    }
}
