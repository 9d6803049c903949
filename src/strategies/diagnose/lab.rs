//! Making one run after another within a budget, and keeping count of what they show.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::failure::{FailureKind, Locate};
use crate::execute::{Conditions, Results, Selection, Tests};
use crate::model::{Cause, Code, Counts, Factor, Level, Mark, Problem, Report, TestId};
use crate::runners::driver::{Abilities, Discovery, Place};
use crate::strategies::lookup::{KnownTest, experiment, known_tests};

/// A test that ignores a condition fails this often with it, and never without, at most once in 1,024 tries.
const CONFIRMING_RUNS: usize = 5;

/// Trials number their fresh folders below this.
const FIRST_OWN_FOLDER: usize = 1000;

/// By default, the test alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    /// The indexes of the tests that run before it, which may hold its own.
    pub ahead: Vec<usize>,
    /// The user's command as it is.
    pub is_whole: bool,
    pub conditions: Conditions,
}

impl Trial {
    pub fn under(conditions: Conditions) -> Self {
        Self { conditions, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Seen {
    Passed,
    Failed,
    FailedOtherwise,
    #[default]
    NotExecuted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stopped {
    OutOfTime,
    Signal,
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub cause: Cause,
    pub failing: Trial,
    pub passing: Option<Trial>,
    /// Of those two.
    pub with: Counts,
    pub without: Option<Counts>,
}

/// A cause that new runs have confirmed, if one was found.
pub type Step = Result<Option<Proof>, Stopped>;

#[derive(Clone, Default)]
pub struct WholeRun {
    pub seen: Seen,
    pub ahead: Vec<usize>,
}

pub struct Lab<'a> {
    tests: &'a mut dyn Tests,
    locate: &'a Locate<'a>,
    pub abilities: Abilities,
    pub known: Vec<KnownTest>,
    pub target: usize,
    /// The tests that can run apart from the target and from each other, in their usual order.
    pub others: Vec<usize>,
    /// Those ahead of it when a history last saw it fail.
    pub ahead_in_history: Vec<usize>,
    pub replay: WholeRun,
    /// Empty until the first failure, unless a history says what to look for.
    sought: Vec<FailureKind>,
    is_sought_by_history: bool,
    factor: Option<Factor>,
    pub tried: BTreeMap<Factor, Counts>,
    /// Whether it failed, each time that it ran by itself with nothing fixed.
    pub alone: Vec<bool>,
    /// While there is one, each run gets a fresh one of this place.
    pub kept_fresh: Option<Place>,
    pub has_passed: bool,
    pub failure: Option<Report>,
    pub other_failure: Option<(Report, usize)>,
    pub problem: Option<Problem>,
    pub suspects: Option<usize>,
    pub time_left: Duration,
    pub starts: usize,
}

impl<'a> Lab<'a> {
    pub fn new(
        tests: &'a mut dyn Tests,
        (known, target): (Vec<KnownTest>, usize),
        (sought, ahead_in_history): (Vec<FailureKind>, &[TestId]),
        locate: &'a Locate,
    ) -> Self {
        let abilities = tests.abilities();
        let others = separable(&known, target, abilities);
        let indexes: HashMap<TestId, usize> =
            others.iter().map(|test| (known[*test].id, *test)).collect();
        Self {
            ahead_in_history: ahead_in_history
                .iter()
                .filter_map(|id| indexes.get(id))
                .copied()
                .collect(),
            is_sought_by_history: !sought.is_empty(),
            tests,
            locate,
            abilities,
            known,
            target,
            others,
            sought,
            replay: WholeRun::default(),
            factor: None,
            tried: BTreeMap::new(),
            alone: Vec::new(),
            kept_fresh: None,
            has_passed: false,
            failure: None,
            other_failure: None,
            problem: None,
            suspects: None,
            time_left: Duration::ZERO,
            starts: 0,
        }
    }

    /// The runs from now on count towards this `factor`.
    pub fn begin<'m>(&mut self, factor: Factor, message: impl Into<Option<&'m str>>) {
        self.factor = Some(factor);
        message.into().inspect(|message| self.tests.say(message));
    }

    /// For a test that its runner does not execute by itself. The whole command stands in for it.
    pub fn stop_selecting(&mut self) {
        self.known.iter_mut().for_each(|test| test.selector = None);
        (self.abilities, self.others, self.ahead_in_history) =
            (Abilities::NONE, Vec::new(), Vec::new());
        self.replay.ahead.clear();
    }

    /// What it has done every time that it ran alone, if that was always the same.
    pub fn steady_result(&self) -> Option<Seen> {
        let has_failed = *self.alone.first()?;
        self.alone.iter().all(|it| *it == has_failed).then_some(if has_failed {
            Seen::Failed
        } else {
            Seen::Passed
        })
    }

    pub fn run(&mut self, trial: &Trial) -> Result<Seen, Stopped> {
        let seen = self.attempt(trial)?.map_or(Seen::NotExecuted, |results| self.take(&results));
        if *trial == Trial::default() && seen != Seen::NotExecuted {
            self.alone.push(seen == Seen::Failed);
        }
        Ok(seen)
    }

    pub fn whole_run(&mut self) -> Result<WholeRun, Stopped> {
        let results = self.attempt(&Trial { is_whole: true, ..Trial::default() })?;
        Ok(results.map(|results| self.take_whole_run(&results)).unwrap_or_default())
    }

    pub fn take_whole_run(&mut self, results: &Results) -> WholeRun {
        let key = |test: &KnownTest| (test.id, test.selector.clone());
        let indexes: HashMap<_, usize> =
            self.others.iter().map(|it| (key(&self.known[*it]), *it)).collect();
        let (order, target) = (known_tests(results), key(&self.known[self.target]));
        let ahead = order.iter().map(key).take_while(|test| *test != target);
        let ahead = ahead.filter_map(|test| indexes.get(&test).copied()).collect();
        WholeRun { ahead, seen: self.take(results) }
    }

    /// Whether a run shows that the failure stays away. Another failure may only be the same fault in other
    /// words, unless a history has said which one is meant.
    pub fn is_clear(&self, seen: Seen) -> bool {
        seen == Seen::Passed || seen == Seen::FailedOtherwise && self.is_sought_by_history
    }

    /// By new runs, since the search has picked the luckiest candidate. They take turns, since load drifts.
    pub fn confirm(&mut self, cause: Cause, failing: Trial, passing: Trial) -> Step {
        let pair = |lab: &mut Self, _| {
            let seen = lab.run(&passing)?;
            let is_clear = if cause == Cause::NeedsOtherTest {
                seen == Seen::Passed
            } else {
                lab.is_clear(seen)
            };
            Ok(is_clear && lab.run(&failing)? == Seen::Failed)
        };
        self.confirm_by(cause, (failing.clone(), passing.clone()), pair)
    }

    /// `pair` makes a run of each trial, and says whether they went as the cause would have it.
    pub fn confirm_by(
        &mut self,
        cause: Cause,
        (failing, passing): (Trial, Trial),
        mut pair: impl FnMut(&mut Self, usize) -> Result<bool, Stopped>,
    ) -> Step {
        self.begin_confirming(cause);
        for number in 0..CONFIRMING_RUNS {
            if !pair(self, number)? {
                return Ok(None);
            }
        }
        let [with, without] =
            [CONFIRMING_RUNS, 0].map(|failures| Counts { runs: CONFIRMING_RUNS, failures });
        Ok(Some(Proof { cause, failing, passing: Some(passing), with, without: Some(without) }))
    }

    /// The runs from now on count towards no factor.
    pub fn begin_confirming(&mut self, cause: Cause) {
        self.factor = None;
        self.tests.say(&format!("Checking with new runs whether the cause is {cause}"));
    }

    /// `None` if the runner could not be started so.
    fn attempt(&mut self, trial: &Trial) -> Result<Option<Results>, Stopped> {
        self.go_on()?;
        let selected = trial.ahead.iter().chain([&self.target]);
        let selected: Option<Vec<_>> =
            selected.map(|test| self.known[*test].selector.clone()).collect();
        let selected = selected.filter(|_| !trial.is_whole);
        let selection = selected.as_deref().map_or(Selection::All, Selection::Only);
        // A long suite, or a run that hangs, must leave time for the others.
        let limit = if selected.is_some() && trial.ahead.is_empty() {
            self.time_left
        } else {
            self.time_left / 2
        };
        let fresh = self
            .kept_fresh
            .map(|place| (place, FIRST_OWN_FOLDER + self.starts))
            .or(trial.conditions.fresh);
        let options = experiment(
            Conditions { is_exact: selected.is_some(), fresh, ..trial.conditions },
            Some(limit),
        );
        let results = self.tests.check(selection, options).and_then(|()| {
            self.starts += 1;
            self.tests.run(selection, options).map_err(|error| error.cause)
        });
        let results = results
            .map_err(|why| self.problem.get_or_insert(Problem::new(Code::NotTried, why)))
            .ok();
        self.time_left =
            self.time_left.saturating_sub(results.as_ref().map_or(Duration::ZERO, |it| it.time));
        // What was cut short has shown nothing.
        self.go_on().map(|()| results)
    }

    fn go_on(&self) -> Result<(), Stopped> {
        match () {
            _ if self.tests.is_told_to_stop() => Err(Stopped::Signal),
            _ if self.time_left < Duration::from_millis(50) => Err(Stopped::OutOfTime),
            _ => Ok(()),
        }
    }

    fn take(&mut self, results: &Results) -> Seen {
        let seen = self.judge(results);
        self.has_passed |= seen == Seen::Passed;
        if seen == Seen::NotExecuted {
            let mut problems = results.run.problems.iter().filter(|it| it.level == Level::Deny);
            let why = problems.next().map_or("it was skipped, or not selected", |it| &it.message);
            let message = format!("a run did not execute the test, and does not count: {why}");
            self.problem.get_or_insert(Problem::new(Code::NotTried, message));
        } else if let Some(factor) = self.factor {
            self.tried.entry(factor).or_default().add(seen == Seen::Failed);
        }
        seen
    }

    fn judge(&mut self, results: &Results) -> Seen {
        let worst = self.known[self.target].cases(results).max_by_key(|case| case.mark());
        let is_it = |case| worst.is_some_and(|worst| std::ptr::eq(worst, case));
        let Some((report, case)) = results.run.cases_by_report().find(|(_, case)| is_it(*case))
        else {
            return Seen::NotExecuted;
        };
        if case.mark() < Mark::Retried {
            return if case.mark() == Mark::Passed { Seen::Passed } else { Seen::NotExecuted };
        }
        let kind = FailureKind::of(report, case, self.locate);
        if self.sought.is_empty() {
            self.sought.push(kind.clone());
        }
        if self.sought.iter().any(|sought| sought.is_same(&kind)) {
            self.failure = Some(report.only(case));
            return Seen::Failed;
        }
        self.other_failure.get_or_insert_with(|| (report.only(case), 0)).1 += 1;
        Seen::FailedOtherwise
    }
}

/// Most runners select the cases that share their code together, so one of them stands for all.
fn separable(known: &[KnownTest], target: usize, abilities: Abilities) -> Vec<usize> {
    let parts_cases = matches!(abilities.discovery, Discovery::Listing);
    let code =
        |test: usize| known[test].selector.as_ref()?.shared_code.as_ref().filter(|_| !parts_cases);
    let mut others = Vec::from_iter(
        (0..known.len()).filter(|it| *it != target && known[*it].selector.is_some()),
    );
    others.sort_by_key(|test| known[*test].selector.as_ref().map(|it| it.names.len()));
    let mut codes = HashSet::from_iter(code(target));
    let is_sibling = |test: usize| {
        let pair = known[test].selector.as_ref().zip(known[target].selector.as_ref());
        code(test) == code(target)
            && pair.is_some_and(|(one, other)| !one.holds(other) && !other.holds(one))
    };
    others.retain(|test| {
        abilities.selects_subtests && is_sibling(*test)
            || code(*test).is_none_or(|code| codes.insert(code))
    });
    others.sort_unstable();
    others
}
