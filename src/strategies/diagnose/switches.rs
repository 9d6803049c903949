//! The conditions that switch a failure on and off: leftovers, a repetition, a seed and a time zone.

use super::lab::{Lab, Seen, Step, Trial};
use super::order::{behind, likely_orders};
use crate::execute::Conditions;
use crate::model::{Cause, Factor};
use crate::runners::driver::Place;

/// The two furthest from UTC, one with summer time, one that is off by minutes, and UTC itself.
const TIME_ZONES: [&str; 5] =
    ["Pacific/Pago_Pago", "Pacific/Kiritimati", "America/New_York", "Asia/Kathmandu", "UTC"];
/// For a rate that is worth reporting.
const FEWEST_RUNS_FOR_RATE: usize = 20;

pub fn leftover_state(lab: &mut Lab) -> Step {
    // A failure may clear away what a pass left, but a pass is never followed by another.
    let is_own = !lab.alone.is_empty() && lab.alone.windows(2).all(|pair| pair != [false, false]);
    // Or another test has left something, and it has failed ever since.
    let has_turned = lab.alone.is_sorted() && lab.alone.ends_with(&[true]);
    if !is_own && !has_turned {
        return Ok(None);
    }
    for place in [Place::TemporaryFolder, Place::Checkout, Place::Home] {
        let name = place.plain_words();
        lab.begin(Factor::LeftoverState, &*format!("Trying a fresh {name}"));
        let trial = |number| {
            Trial::under(Conditions { fresh: Some((place, number)), ..Conditions::default() })
        };
        // Each folder has a number of its own.
        let first = place as usize * 100;
        if lab.run(&trial(first))? != Seen::Passed {
            continue;
        }
        let pair = |lab: &mut Lab, number| {
            let trial = trial(first + 1 + number);
            // The message may hold the folder's path, and so differ from the one that is sought.
            Ok(lab.run(&trial)? == Seen::Passed
                && matches!(lab.run(&trial)?, Seen::Failed | Seen::FailedOtherwise))
        };
        let other_failure = lab.other_failure.clone();
        if let Some(proof) = lab.confirm_by(Cause::LeftoverState, (trial(0), trial(1)), pair)? {
            lab.other_failure = other_failure;
            return Ok(Some(proof));
        } else if has_turned && let Some(proof) = left_by_another_test(lab, place)? {
            return Ok(Some(proof));
        }
    }
    Ok(None)
}

/// The search for a polluter, where no run finds what an earlier one left.
fn left_by_another_test(lab: &mut Lab, place: Place) -> Step {
    lab.begin(Factor::Alone, None);
    if lab.run(&Trial::default())? != Seen::Failed {
        return Ok(None);
    }
    let alone = std::mem::replace(&mut lab.alone, vec![false]);
    lab.kept_fresh = Some(place);
    let found = likely_orders(lab);
    (lab.alone, lab.kept_fresh) = (alone, None);
    found
}

pub fn repetition(lab: &mut Lab) -> Step {
    if !lab.abilities.repeats || lab.steady_result() != Some(Seen::Passed) {
        return Ok(None);
    }
    lab.begin(Factor::Repetition, "Running it twice in one process");
    let twice = behind(vec![lab.target]);
    if lab.run(&twice)? == Seen::Failed {
        lab.confirm(Cause::NotRepeatable, twice, Trial::default())
    } else {
        Ok(None)
    }
}

/// Runs the test alone until it has run that often, each time with other seeds, as it would by itself.
pub fn seeds(lab: &mut Lab, runs: usize) -> Step {
    let has_seeds = lab.abilities.has_hash_seed || lab.abilities.has_random_seed;
    let runs_so_far = |lab: &Lab| lab.tried.get(&Factor::Alone).map_or(0, |counts| counts.runs);
    // More runs are of use only to a test that has never failed.
    let runs = if lab.alone.contains(&true) { FEWEST_RUNS_FOR_RATE } else { runs };
    let (mut failing, mut passing, mut may_be_cause) = (None, None, has_seeds);
    let first = runs_so_far(lab);
    for seed in first..runs {
        let message = if has_seeds {
            "Running it alone, with other seeds"
        } else {
            "Running it alone some more times"
        };
        lab.begin(Factor::Alone, Some(message).filter(|_| seed == first));
        let seed = seed as u32;
        let seen = lab.run(&Trial::under(Conditions::default().seeded(seed)))?;
        lab.alone.extend((seen != Seen::NotExecuted).then_some(seen == Seen::Failed));
        failing = failing.or((seen == Seen::Failed).then_some(seed));
        passing = passing.or(lab.is_clear(seen).then_some(seed));
        if let Some(seeds) = failing.zip(passing).filter(|_| may_be_cause) {
            may_be_cause = false;
            if let Some(proof) = which_seed(lab, seeds)? {
                return Ok(Some(proof));
            }
        }
    }
    Ok(None)
}

fn which_seed(lab: &mut Lab, (failing, passing): (u32, u32)) -> Step {
    let under = |hash_seed, random_seed| {
        Trial::under(Conditions { hash_seed, random_seed, ..Conditions::default() })
    };
    let [failing, passing] = [failing, passing].map(Some);
    if lab.abilities.has_hash_seed
        && let Some(proof) =
            lab.confirm(Cause::HashSeed, under(failing, None), under(passing, None))?
    {
        return Ok(Some(proof));
    }
    // The same hash seed in both, so that only one thing differs.
    lab.confirm(Cause::RandomSeed, under(failing, failing), under(failing, passing))
}

pub fn time_zone(lab: &mut Lab) -> Step {
    for (number, zone) in TIME_ZONES.into_iter().enumerate() {
        let Some(usual) = lab.steady_result() else { break };
        lab.begin(Factor::TimeZone, Some("Trying other time zones").filter(|_| number == 0));
        let (here, there) = (
            Trial::default(),
            Trial::under(Conditions { time_zone: Some(zone), ..Conditions::default() }),
        );
        let proof = match (usual, lab.run(&there)?) {
            (Seen::Passed, Seen::Failed) => lab.confirm(Cause::TimeZone, there, here)?,
            (Seen::Failed, Seen::Passed) => lab.confirm(Cause::TimeZone, here, there)?,
            _ => None,
        };
        if proof.is_some() {
            return Ok(proof);
        }
    }
    Ok(None)
}
