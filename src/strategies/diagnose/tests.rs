//! The search on simulated suites, whose causes are known.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use proptest::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Diagnosis, FailureKind, PastFailures, Question, Stopped, diagnose};
use crate::execute::{Conditions, Error, Options, Results, Selection, Tests};
use crate::model::testing::seeded;
use crate::model::{
    Attempt, Case, Cause, Completion, Fault, Ids, Outcome, Report, Run, Scope, Selector, Signature,
};
use crate::runners::driver::{Abilities, Obstacle, Place};

/// All that may decide how the target ends.
struct Moment<'a> {
    ahead: &'a [usize],
    conditions: Conditions,
    /// From 0 to 1, anew for each execution, and from the seeds where those are fixed.
    chance: f64,
    by_hash: f64,
    by_random: f64,
    /// It has run in this temporary folder before.
    is_used: bool,
    /// Test 9 has, in this run or in an earlier one.
    is_littered: bool,
}

/// The target's message, if it fails.
type Behaviour<'a> = &'a dyn Fn(&Moment) -> Option<&'static str>;

struct Suite<'a> {
    size: usize,
    target: usize,
    behaviour: Behaviour<'a>,
    seed: u64,
    starts: u64,
    used: HashSet<Option<usize>>,
    littered: HashSet<Option<usize>>,
    ids: Mutex<Ids>,
}

fn draw(seed: u64, number: u64) -> f64 {
    xxh3_64_with_seed(&number.to_le_bytes(), seed) as f64 / u64::MAX as f64
}

fn case_of(ids: &mut Ids, name: &str, outcome: Outcome, message: Option<&str>) -> Case {
    let mut case = Case::new(ids.push(&Scope::default(), name), 0, outcome, None);
    if let Some(message) = message {
        let fault = Fault {
            message: message.into(),
            signature: Signature::of(message),
            ..Fault::default()
        };
        case.set_attempts(Outcome::Failed, vec![Attempt::new(Outcome::Failed, None, vec![fault])]);
    }
    case
}

impl Suite<'_> {
    fn execute(&mut self, ahead: &[usize], conditions: Conditions) -> Option<&'static str> {
        let chance = |salt: u64| draw(self.seed * 4 + salt, self.starts << 20 | ahead.len() as u64);
        let seeded = |seed: Option<u32>, salt| {
            seed.map_or(chance(salt), |it| draw(self.seed * 4 + salt, it.into()))
        };
        let folder =
            conditions.fresh.filter(|(place, _)| *place == Place::TemporaryFolder).map(|it| it.1);
        let (chance, by_hash, by_random) =
            (chance(0), seeded(conditions.hash_seed, 1), seeded(conditions.random_seed, 2));
        self.littered.extend(ahead.contains(&9).then_some(folder));
        (self.behaviour)(&Moment {
            ahead,
            conditions,
            chance,
            by_hash,
            by_random,
            is_littered: self.littered.contains(&folder),
            is_used: !self.used.insert(folder),
        })
    }
}

impl Tests for Suite<'_> {
    fn check(&self, _: Selection, _: Options) -> Result<(), Obstacle> {
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        Abilities { has_hash_seed: true, ..Abilities::OF_HOOK }
    }

    fn run(&mut self, selection: Selection, options: Options) -> Result<Results, Error> {
        self.starts += 1;
        let selected =
            selection.only().unwrap_or_default().iter().map(|test| test.names[0].parse().unwrap());
        let mut order = Vec::from_iter(selected);
        let is_listing = order.is_empty() && options.conditions.is_exact;
        if order.is_empty() {
            order.extend(0..self.size);
        }
        let (mut ids, mut report) =
            (Ids::default(), Report { scopes: vec![Scope::default()], ..Report::default() });
        for (place, test) in order.iter().enumerate() {
            let is_target = *test == self.target && !is_listing;
            let message =
                is_target.then(|| self.execute(&order[..place], options.conditions)).flatten();
            let outcome = if is_listing { Outcome::Skipped } else { Outcome::Passed };
            report.cases.push(case_of(&mut ids, &test.to_string(), outcome, message));
        }
        self.ids().adopt(ids).inspect(|numbers| report.renumber(numbers));
        let selector =
            |test: &usize| Some(Selector::new(&(test / 10).to_string(), &[&test.to_string()]));
        Ok(Results {
            exit_code: report.is_red().into(),
            time: Duration::from_secs(1),
            run: Run { reports: vec![report], ..Run::default() },
            completion: Completion::Complete,
            selectors: order.iter().map(selector).collect(),
            wrote_report: true,
            is_driven: true,
            last_lines: Vec::new(),
        })
    }

    fn watch_checkout(&mut self) {}

    fn changed_file(&self, _: &[&str]) -> Option<String> {
        None
    }

    fn ids(&self) -> MutexGuard<'_, Ids> {
        self.ids.lock().unwrap()
    }

    fn is_told_to_stop(&self) -> bool {
        false
    }

    fn say(&self, _: &str) {}
}

#[derive(Clone, Copy)]
struct Setup {
    size: usize,
    target: usize,
    seed: u64,
    /// In starts.
    budget: u64,
    /// The failure that a history holds.
    sought: Option<&'static str>,
}

const USUAL: Setup = Setup { size: 12, target: 6, seed: 1, budget: 600, sought: None };

impl Setup {
    fn diagnose(self, behaviour: Behaviour) -> Diagnosis {
        let Self { size, target, seed, budget, sought } = self;
        let mut suite = Suite {
            size,
            target,
            behaviour,
            seed,
            starts: 0,
            used: HashSet::new(),
            littered: HashSet::new(),
            ids: Mutex::default(),
        };
        let kind = |message| {
            let case = case_of(&mut Ids::default(), "t", Outcome::Failed, Some(message));
            FailureKind::of(&Report::default(), &case, &|_, _| None)
        };
        let past = |_| PastFailures { kinds: Vec::from_iter(sought.map(kind)), ahead: Vec::new() };
        let budget = Duration::from_secs(budget);
        let question =
            Question { name: &target.to_string(), budget, locate: &|_, _| None, past: &past };
        let diagnosis = diagnose(&mut suite, &question, None).ok().unwrap();
        assert_eq!(diagnosis.starts as u64, suite.starts);
        diagnosis
    }

    fn finds(self, fails: impl Fn(&Moment) -> bool) -> (Cause, Vec<usize>) {
        let proof = self.diagnose(&|moment| fails(moment).then_some("no")).proof;
        (proof.cause, [proof.failing.ahead, proof.passing.unwrap_or_default().ahead].concat())
    }
}

#[test]
fn each_cause_is_told_from_the_others() {
    let none = |cause| (cause, Vec::new());
    assert_eq!(
        USUAL.finds(|it| it.ahead.contains(&2) && it.ahead.contains(&4)),
        (Cause::Polluted, vec![2, 4])
    );
    assert_eq!(
        USUAL.finds(|it| it.ahead.contains(&2) && it.ahead.contains(&9)),
        (Cause::Polluted, vec![2, 9])
    );
    // Every other test cleans up.
    assert_eq!(USUAL.finds(|it| it.ahead.last() == Some(&3)), (Cause::Polluted, vec![3]));
    assert_eq!(USUAL.finds(|it| !it.ahead.contains(&1)), (Cause::NeedsOtherTest, vec![1]));
    assert_eq!(USUAL.finds(|it| it.ahead.contains(&6)), (Cause::NotRepeatable, vec![6]));
    assert_eq!(USUAL.finds(|it| it.is_littered), (Cause::Polluted, vec![9]));
    assert_eq!(USUAL.finds(|it| it.is_used), none(Cause::LeftoverState));
    assert_eq!(USUAL.finds(|it| it.by_hash < 0.3), none(Cause::HashSeed));
    assert_eq!(USUAL.finds(|it| it.by_random < 0.3), none(Cause::RandomSeed));
    assert_eq!(
        USUAL.finds(|it| it.conditions.time_zone == Some("Asia/Kathmandu")),
        none(Cause::TimeZone)
    );
    assert_eq!(USUAL.finds(|it| it.conditions.time_zone != Some("UTC")), none(Cause::TimeZone));
    assert_eq!(USUAL.finds(|it| !it.conditions.is_exact && it.chance < 0.7).0, Cause::Parallel);
    assert_eq!(
        USUAL.finds(|it| it.chance < if it.conditions.is_busy { 0.8 } else { 0.1 }),
        none(Cause::Load)
    );
    assert_eq!(USUAL.finds(|_| true), none(Cause::AlwaysFails));
    assert_eq!(USUAL.finds(|_| false), none(Cause::NotReproduced));
}

#[test]
fn a_history_says_which_failure_is_sought() {
    let behaviour = |it: &Moment| match it.conditions.time_zone {
        Some(_) => Some("the day is wrong"),
        None => it.ahead.contains(&1).then_some("the rate is wrong"),
    };
    let cause = |sought| Setup { sought, ..USUAL }.diagnose(&behaviour).proof.cause;
    assert_eq!(cause(None), Cause::Polluted);
    assert_eq!(cause(Some("the day is wrong")), Cause::TimeZone);
    assert_eq!(cause(Some("no reply")), Cause::NotReproduced);
}

#[test]
fn a_search_that_runs_out_of_time_claims_no_cause() {
    let setup = Setup { size: 100, target: 99, budget: 9, ..USUAL };
    let stopped = setup.diagnose(&|it| it.ahead.contains(&1).then_some("no"));
    assert_eq!((stopped.proof.cause, stopped.stopped), (Cause::Unknown, Some(Stopped::OutOfTime)));
    assert_eq!(stopped.suspects, Some(24));
    assert_eq!(setup.finds(|_| true).0, Cause::Unknown);
}

#[test]
fn at_most_one_coin_in_a_hundred_is_given_a_cause() {
    let has_cause = |seed: &u64| {
        let rate = 0.05 + 0.9 * draw(0, *seed);
        let setup = Setup { size: 4, target: 2, seed: *seed, ..USUAL };
        setup.finds(|it| it.chance < rate).0 < Cause::AlwaysFails
    };
    let wrong = (0..1000).filter(has_cause).count();
    assert!(wrong <= 10, "{wrong}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

    #[test]
    fn ten_times_the_tests_cost_about_four_more_starts(target in 0..100_usize, polluter in 0..100_usize) {
        prop_assume!(target != polluter);
        for (scale, most) in [(1, 26), (10, 30)] {
            let setup = Setup { size: 100 * scale, target: target * scale, ..USUAL };
            let found = setup.diagnose(&|it| it.ahead.contains(&(polluter * scale)).then_some("no"));
            prop_assert_eq!((found.proof.cause, found.proof.failing.ahead), (Cause::Polluted, vec![polluter * scale]));
            prop_assert!(found.starts <= most, "{} starts", found.starts);
        }
    }
}
