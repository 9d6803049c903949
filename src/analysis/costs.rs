//! How each build ended, and what its failures and retries cost. `docs/health.md` gives the method.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::groups::group_by;
use super::snapshot::Snapshot;
use super::subtests::has_no_complaint;
use crate::identity::Aliases;
use crate::model::{Decision, Fault, Ids, Mark, Run, Signature, TestId};
use crate::runners::enclosing_tests;
use crate::text::{Masked, clip};

const LONGEST_MESSAGE: usize = 300;
/// Where messages are not kept, this many causes of a run still get one, to say what an outage was.
const NAMED_CAUSES: usize = 20;

/// What went wrong in one run, and how long it took.
#[derive(Default)]
pub struct Setbacks {
    pub run_seconds: Option<f64>,
    cases: Vec<Setback>,
}

/// A case that failed, or passed only on retry.
struct Setback {
    id: TestId,
    /// It failed, and no excuse is recorded.
    stands: bool,
    has_no_complaint: bool,
    /// Of its failed attempts.
    seconds: Option<f64>,
    /// Equal for setbacks with one cause.
    cause: Option<Signature>,
    message: Box<str>,
}

/// One that several tests failed with.
pub struct Cause {
    pub example: TestId,
    pub tests: usize,
    pub message: Option<Masked>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildResult {
    Green,
    /// Green only through a retry or an excuse.
    Rescued,
    Red,
    /// The run is a round of a hunt.
    NoBuild,
}

#[derive(Default)]
pub struct Cost<'a> {
    /// The runs in which a failure of the test stood.
    pub red_runs: BTreeSet<usize>,
    pub seconds_lost: Option<f64>,
    /// Oldest first, and without those that it had only through its subtests.
    setbacks: Vec<&'a Setback>,
}

impl Setbacks {
    /// A long history has many messages, so they are kept only if they will be shown.
    pub fn of(run: &Run, keeps_messages: bool) -> Self {
        let mut named = HashSet::default();
        let cases = run.cases().filter(|case| case.mark() >= Mark::Retried).map(|case| {
            let failed = case.attempts().iter().filter(|attempt| attempt.outcome.is_red());
            let cause = case.main_fault().and_then(Fault::group);
            let is_kept = keeps_messages || named.len() < NAMED_CAUSES && named.insert(cause);
            let fault = case.main_fault().filter(|_| is_kept);
            Setback {
                id: case.id,
                stands: case.is_red() && case.excuse().is_none(),
                has_no_complaint: has_no_complaint(case),
                seconds: failed.map(|attempt| attempt.seconds).fold(None, add_seconds),
                cause,
                message: clip(fault.map_or("", |fault| fault.cause()), LONGEST_MESSAGE).into(),
            }
        });
        Self { run_seconds: run.seconds(), cases: cases.collect() }
    }

    pub fn merge(&mut self, other: Self) {
        self.run_seconds = add_seconds(self.run_seconds, other.run_seconds);
        self.cases.extend(other.cases);
    }

    /// The tests that failed with no recorded excuse.
    pub fn culprits(&self) -> impl Iterator<Item = TestId> {
        self.cases.iter().filter(|case| case.stands).map(|case| case.id)
    }

    /// That of most of the `wanted` tests.
    pub fn commonest_cause(&self, wanted: impl Fn(TestId) -> bool) -> Option<Cause> {
        let causes = group_by(self.cases.iter().filter(|case| wanted(case.id)), |case| case.cause);
        let same = causes.iter().rev().max_by_key(|same| same.len())?;
        let mut cases = same.iter().copied().chain(&self.cases);
        let named = cases.find(|case| case.cause == same[0].cause && !case.message.is_empty());
        let message = named.map(|case| Masked::new(&case.message));
        Some(Cause { example: same[0].id, tests: same.len(), message })
    }

    /// The decision that was recorded, or else what a gate with no rules of its own would decide.
    pub fn result(&self, run: &Snapshot) -> BuildResult {
        let recorded = run.info.decision();
        let is_sound = || run.outline.is_finished(&[]) && self.culprits().next().is_none();
        if !run.info.is_build() {
            BuildResult::NoBuild
        } else if !recorded.map_or_else(is_sound, |decision| decision == Decision::Pass) {
            BuildResult::Red
        } else if self.cases.iter().any(|case| !case.stands) {
            BuildResult::Rescued
        } else {
            BuildResult::Green
        }
    }
}

impl Cost<'_> {
    pub fn only_echoes_subtests(&self) -> bool {
        self.setbacks.is_empty()
    }

    /// The newest message of each cause and how often that was seen, most recent first.
    pub fn messages(&self) -> Vec<(Masked, usize)> {
        let said = self.setbacks.iter().rev().filter(|setback| !setback.message.is_empty());
        let causes = group_by(said, |setback| setback.cause).into_iter();
        causes.map(|same| (Masked::new(&same[0].message), same.len())).collect()
    }
}

/// The cost of each test that had a setback outside the `outages`. `runs` are oldest first.
pub fn costs<'a>(
    runs: impl Iterator<Item = (&'a Setbacks, BuildResult)>,
    outages: &[bool],
    aliases: &Aliases,
    ids: &Ids,
) -> HashMap<TestId, Cost<'a>> {
    let mut costs: HashMap<TestId, Cost> = HashMap::default();
    for (index, (run, result)) in runs.enumerate().filter(|(index, _)| !outages[*index]) {
        let spellings: Vec<String> = run.cases.iter().map(|case| ids.spelling(case.id)).collect();
        let enclosing: HashSet<&str> =
            spellings.iter().flat_map(|id| enclosing_tests(id)).collect();
        let is_echo =
            |case: &Setback| case.has_no_complaint && enclosing.contains(&*ids.spelling(case.id));
        // A red build has to be run again, and its failures share that time.
        let culprits = run.cases.iter().filter(|case| case.stands && !is_echo(case)).count().max(1);
        let share =
            run.run_seconds.filter(|_| result == BuildResult::Red).map(|all| all / culprits as f64);
        for case in &run.cases {
            let cost = costs.entry(aliases.newest(case.id)).or_default();
            cost.red_runs.extend((case.stands && result != BuildResult::NoBuild).then_some(index));
            if !is_echo(case) {
                let lost = add_seconds(case.seconds, share.filter(|_| case.stands));
                cost.seconds_lost = add_seconds(cost.seconds_lost, lost);
                cost.setbacks.push(case);
            }
        }
    }
    costs
}

/// The sum of what is known.
pub fn add_seconds(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(|a, b| a + b)
}
