//! Whether a failure was already there in the baseline.

use foldhash::{HashMap, HashSet};

use crate::analysis::Snapshot;
use crate::identity::{Pair, pair_up_across_moves};
use crate::model::{Case, CaseIndex, Fingerprint, Ids, Run};
use crate::policy::evidence::Ruling;

/// The ruling on each failure of `run`.
pub fn rulings(run: &Run, baseline: &Run, ids: &Ids) -> HashMap<CaseIndex, Ruling> {
    let mut rulings = HashMap::default();
    if !run.cases().any(Case::is_red) {
        return rulings;
    }
    let aliases = Snapshot::unify_ids(&mut [baseline, run].map(Snapshot::of), ids);
    for Pair { ours, theirs } in pair_up_across_moves(run, baseline, &aliases, Case::is_red) {
        let now: Vec<&Case> = ours.iter().map(|case| run.at(*case).1).collect();
        let before: Vec<&Case> = theirs.iter().map(|case| baseline.at(*case).1).collect();
        let reds = |cases: &[&Case]| cases.iter().filter(|case| case.is_red()).count();
        let (times_now, times_before) = (reds(&now), reds(&before));
        // The same failure has the same signature, so only those need comparing.
        let mut ways: HashMap<_, HashSet<Fingerprint>> = HashMap::default();
        for way in before.iter().filter(|case| case.is_red()).flat_map(|case| case.fingerprints()) {
            ways.entry(way.signature).or_default().insert(way);
        }
        let is_known = |ours: Fingerprint| {
            ways.get(&ours.signature).is_some_and(|ways| {
                ways.contains(&ours) || ways.iter().any(|way| way.is_same_failure(ours))
            })
        };
        for (position, case) in now.iter().enumerate().filter(|(_, case)| case.is_red()) {
            let ruling = if times_before == 0 {
                Err("It does not fail in the baseline.")
            } else if times_now > times_before {
                Err("It fails more often than in the baseline.")
            } else if now.len() == before.len() && !before[position].is_red() {
                // Only their order tells apart matrix legs, or tests with one title in one file.
                Err("Several cases have its id, and another of them fails in the baseline.")
            } else if !case.fingerprints().all(is_known) {
                Err("It fails in the baseline too, but in another way.")
            } else {
                Ok("It fails in the same way in the baseline.")
            };
            rulings.insert(ours[position], ruling.map(Into::into).map_err(Into::into));
        }
    }
    rulings
}
