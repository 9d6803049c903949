//! Whether a failure was already there in the baseline.

use foldhash::{HashMap, HashSet};

use super::evidence::Ruling;
use crate::model::{Case, Run, Signature, TestId};

/// How often an id failed in a run, and how.
pub type Tally = HashMap<TestId, (usize, HashSet<Option<Signature>>)>;

pub fn tally(run: &Run) -> Tally {
    let mut tally = Tally::default();
    for case in run.cases().filter(|case| case.is_red()) {
        let (times, ways) = tally.entry(case.id).or_default();
        *times += 1;
        ways.extend(signatures(case));
    }
    tally
}

/// A failure that says nothing has the one signature `None`.
fn signatures(case: &Case) -> impl Iterator<Item = Option<Signature>> {
    let wordless = case.main_fault().is_none().then_some(None);
    case.deciding_faults().map(|fault| fault.signature).chain(wordless)
}

pub fn rule(case: &Case, baseline: &Tally, now: &Tally) -> Ruling {
    let Some((times, ways)) = baseline.get(&case.id) else {
        return Err("It does not fail in the baseline.".into());
    };
    if now.get(&case.id).is_some_and(|(times_now, _)| times_now > times) {
        Err("It fails more often than in the baseline.".into())
    } else if !signatures(case).all(|signature| ways.contains(&signature)) {
        Err("It fails in the baseline too, but with another message.".into())
    } else {
        Ok("It fails in the same way in the baseline.".into())
    }
}
