//! The command that reproduces a failure, and the one that verifies its fix.

use crate::commands::hunt_line::HuntLine;
use crate::execute::Tests;
use crate::model::{Cause, Counts, Factor};
use crate::strategies::diagnose::{Diagnosis, Proof, Trial};
use crate::strategies::{runs_to_reproduce, runs_to_verify};
use crate::text::Masked;

/// What a failure that was never seen is taken for, so that a longer hunt has a length.
const RARE: Counts = Counts { runs: 100, failures: 2 };

pub fn of(found: &Diagnosis, tests: &dyn Tests, hunt: HuntLine) -> [Masked; 2] {
    let Proof { cause, failing, with, .. } = &found.proof;
    let selected =
        Vec::from_iter(failing.ahead.iter().chain([&found.target]).map(|test| &found.tests[*test]));
    let selectors = selected.iter().map(|test| test.selector.clone()).collect::<Option<Vec<_>>>();
    let selectors = selectors.filter(|_| !failing.is_whole);
    let ids = Vec::from_iter(selected.iter().map(|test| tests.ids().spelling(test.id).to_string()));
    let only = Vec::from_iter(ids.iter().map(String::as_str).filter(|_| selectors.is_some()));

    let seen = match with {
        Counts { runs: 0, .. } => Counts { runs: 1, failures: 1 },
        Counts { failures: 0, .. } => RARE,
        _ => *with,
    };
    let times = match cause {
        Cause::LeftoverState => 2,
        Cause::Unknown | Cause::Parallel | Cause::Load => runs_to_reproduce(seen).max(3),
        _ => runs_to_reproduce(seen),
    };
    let conditions = failing.conditions;
    let takes_no_hunt = times == 1 && conditions.random_seed.or(conditions.shuffle).is_none();
    let own = selectors
        .as_ref()
        .filter(|_| takes_no_hunt)
        .and_then(|selectors| tests.own_command(selectors));
    let reproduce = own
        .map_or_else(|| hunt.check(times, &only, &flags(failing)), |own| variables(failing) + &own);
    let mut verify = hunt.check(runs_to_verify(seen), &only, &flags(failing));
    if matches!(cause, Cause::HashSeed | Cause::RandomSeed) {
        // A change may only have moved the failure to other seeds.
        let by_chance = found
            .tried
            .iter()
            .find(|(factor, _)| *factor == Factor::Alone)
            .map_or(seen, |(_, counts)| *counts);
        verify += &format!(" && {}", hunt.check(runs_to_verify(by_chance), &only, &[]));
    }
    [reproduce, verify].map(|line| Masked::new(&line))
}

fn flags(Trial { conditions, .. }: &Trial) -> Vec<String> {
    let seed = conditions.shuffle.or(conditions.random_seed).or(conditions.hash_seed);
    let mut flags = Vec::from_iter(conditions.shuffle.map(|_| "--shuffle".into()));
    flags.extend(seed.into_iter().flat_map(|seed| ["--seed".into(), seed.to_string()]));
    flags.extend(
        conditions.time_zone.into_iter().flat_map(|zone| ["--time-zone".into(), zone.into()]),
    );
    flags.extend(conditions.is_busy.then(|| "--busy".into()));
    flags
}

fn variables(Trial { conditions, .. }: &Trial) -> String {
    let seed = conditions.hash_seed.map(|seed| format!("PYTHONHASHSEED={seed} "));
    seed.into_iter().chain(conditions.time_zone.map(|zone| format!("TZ={zone} "))).collect()
}
