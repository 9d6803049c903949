//! The other tests: finding an order in which the test does not do what it does alone, and then the fewest
//! tests that this takes.

use super::lab::{Lab, Seen, Step, Stopped, Trial};
use crate::execute::Conditions;
use crate::model::{Cause, Factor};
use crate::runners::driver::TestOrder;
use crate::strategies::lookup::shuffled_place;
use crate::text::count;

const SHUFFLES: u32 = 6;
const NEAREST_TESTS: usize = 40;
const MOST_CONTAINERS: usize = 20;
/// A failure that takes more tests than this is about their number, and a list would not explain it.
const MOST_CULPRITS: usize = 5;

/// Putting the test behind the whole suite is not enough, since a test in between may clean up.
pub fn likely_orders(lab: &mut Lab) -> Step {
    let (mut before, mut after): (Vec<_>, Vec<_>) =
        lab.others.iter().partition(|test| **test < lab.target);
    if matches!(lab.abilities.order, TestOrder::ByContainer) {
        let key = |test: &usize| (container(lab, *test), *test);
        let mut all = lab.others.clone();
        all.sort_by_key(key);
        (before, after) = all.iter().partition(|test| key(test) < key(&lab.target));
    }
    after.reverse();
    let replayed = Some(lab.replay.ahead.clone()).filter(|_| Some(lab.replay.seen) == goal(lab));
    let mut orders = Vec::from_iter(replayed);
    for order in [lab.ahead_in_history.clone(), after, before, lab.others.clone()] {
        orders.extend((!orders.contains(&order)).then_some(order));
    }
    try_each(lab, "Trying the likely orders", orders.into_iter().map(behind))
}

pub fn shuffled_orders(lab: &mut Lab) -> Step {
    let shuffle = |seed| match lab.abilities.order {
        TestOrder::Own => None,
        TestOrder::Shuffled(_) => {
            let conditions = Conditions { shuffle: Some(seed), ..Conditions::default() };
            Some(Trial { conditions, ..behind(lab.others.clone()) })
        }
        TestOrder::ByContainer | TestOrder::AsSelected => {
            let mut order = lab.others.clone();
            order.sort_by_cached_key(|test| {
                lab.known[*test].selector.as_ref().map(|it| shuffled_place(it, seed))
            });
            Some(behind(order))
        }
    };
    let trials = Vec::from_iter((1..=SHUFFLES).filter_map(shuffle));
    try_each(lab, "Trying shuffled orders", trials)
}

/// Where most tests clean up, a polluter shows only if it runs just ahead.
pub fn neighbours(lab: &mut Lab) -> Step {
    let mut nearest = lab.others.clone();
    nearest.sort_by_key(|test| test.abs_diff(lab.target));
    let is_beside = |test: &&usize| container(lab, **test) == container(lab, lab.target);
    let (beside, mut elsewhere): (Vec<usize>, Vec<usize>) = nearest.iter().partition(is_beside);
    let mut orders = Vec::from_iter(beside.into_iter().take(NEAREST_TESTS).map(|test| vec![test]));
    for _ in 0..MOST_CONTAINERS {
        let next = elsewhere.first().map(|test| container(lab, *test));
        let mut together =
            Vec::from_iter(elsewhere.extract_if(.., |test| Some(container(lab, *test)) == next));
        together.sort_unstable();
        orders.push(together);
    }
    try_each(lab, "Trying it right behind its neighbours", orders.into_iter().map(behind))
}

pub fn behind(ahead: Vec<usize>) -> Trial {
    Trial { ahead, ..Trial::default() }
}

pub fn try_each(lab: &mut Lab, message: &str, trials: impl IntoIterator<Item = Trial>) -> Step {
    for (number, trial) in trials.into_iter().filter(|trial| !trial.ahead.is_empty()).enumerate() {
        let Some(goal) = goal(lab) else { break };
        lab.begin(Factor::Order, Some(message).filter(|_| number == 0));
        if lab.run(&trial)? != goal {
            continue;
        }
        let culprits = Search { lab, conditions: trial.conditions, goal }.culprits(trial.ahead)?;
        let Some(ahead) = culprits else { continue };
        let (together, alone) = (Trial { ahead, ..trial }, Trial::default());
        let proof = match goal {
            Seen::Failed => lab.confirm(Cause::Polluted, together, alone)?,
            _ => lab.confirm(Cause::NeedsOtherTest, alone, together)?,
        };
        lab.suspects = None;
        if proof.is_some() {
            return Ok(proof);
        }
    }
    lab.suspects = None;
    Ok(None)
}

/// The opposite of what it always does alone.
fn goal(lab: &Lab) -> Option<Seen> {
    Some(if lab.steady_result()? == Seen::Passed { Seen::Failed } else { Seen::Passed })
}

fn container<'l>(lab: &'l Lab, test: usize) -> &'l str {
    lab.known[test].selector.as_ref().map_or("", |selector| &selector.container)
}

struct Search<'l, 'a> {
    lab: &'l mut Lab<'a>,
    conditions: Conditions,
    goal: Seen,
}

impl Search<'_, '_> {
    /// The fewest of the `suspects`, behind all of which the test has reached the goal.
    fn culprits(&mut self, suspects: Vec<usize>) -> Result<Option<Vec<usize>>, Stopped> {
        let (mut left, mut is_shown) = (&suspects[..], true);
        while left.len() > 1 {
            self.lab.suspects = Some(left.len());
            self.lab
                .begin(Factor::Order, &*format!("Narrowing down {}", count(left.len(), "suspect")));
            // The later half first: if the culprit is in the earlier one, the later holds no cleaner.
            let (earlier, later) = left.split_at(left.len() / 2);
            is_shown = self.reaches_goal(later)?;
            left = if is_shown { later } else { earlier };
        }
        if is_shown || self.reaches_goal(left)? {
            return Ok(Some(left.to_vec()));
        }
        // A test that fails by chance looks just like one that takes several others.
        self.lab.suspects = Some(suspects.len());
        self.lab.run(&Trial::default())?;
        if goal(self.lab).is_some() && self.reaches_goal(&suspects)? {
            self.several(suspects)
        } else {
            Ok(None)
        }
    }

    /// Again and again, the last test of the shortest start that still reaches the goal is needed.
    fn several(&mut self, mut suspects: Vec<usize>) -> Result<Option<Vec<usize>>, Stopped> {
        let mut needed = Vec::new();
        while needed.len() < MOST_CULPRITS && !suspects.is_empty() {
            let (mut too_short, mut enough) = (0, suspects.len());
            while enough - too_short > 1 {
                let middle = too_short.midpoint(enough);
                let is_enough = self.reaches_goal(&[&suspects[..middle], &needed].concat())?;
                *(if is_enough { &mut enough } else { &mut too_short }) = middle;
            }
            needed.insert(0, suspects[enough - 1]);
            suspects.truncate(enough - 1);
            if self.reaches_goal(&needed)? {
                return self.without_needless(needed).map(Some);
            }
        }
        Ok(None)
    }

    /// One may have been needed only to undo a cleaner that is now gone.
    fn without_needless(&mut self, mut needed: Vec<usize>) -> Result<Vec<usize>, Stopped> {
        for index in (1..needed.len()).rev() {
            let rest = [&needed[..index], &needed[index + 1..]].concat();
            if self.reaches_goal(&rest)? {
                needed = rest;
            }
        }
        Ok(needed)
    }

    fn reaches_goal(&mut self, ahead: &[usize]) -> Result<bool, Stopped> {
        let trial = Trial { conditions: self.conditions, ..behind(ahead.to_vec()) };
        Ok(self.lab.run(&trial)? == self.goal)
    }
}
