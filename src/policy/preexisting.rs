//! Whether a failure was already there in the baseline.

use foldhash::{HashMap, HashSet};

use super::evidence::Ruling;
use crate::model::{Case, Fingerprint, Run, TestId};

/// How often an id failed in a run, and how.
pub type Tally = HashMap<TestId, (usize, HashSet<Fingerprint>)>;

pub fn tally(run: &Run) -> Tally {
    let mut tally = Tally::default();
    for case in run.cases().filter(|case| case.is_red()) {
        let (times, ways) = tally.entry(case.id).or_default();
        *times += 1;
        ways.extend(case.fingerprints());
    }
    tally
}

pub fn rule(case: &Case, baseline: &Tally, now: &Tally) -> Ruling {
    let Some((times, ways)) = baseline.get(&case.id) else {
        return Err("It does not fail in the baseline.".into());
    };
    if now.get(&case.id).is_some_and(|(times_now, _)| times_now > times) {
        Err("It fails more often than in the baseline.".into())
    } else if !case.fingerprints().all(|ours| ways.iter().any(|way| way.is_same_failure(ours))) {
        Err("It fails in the baseline too, but in another way.".into())
    } else {
        Ok("It fails in the same way in the baseline.".into())
    }
}
