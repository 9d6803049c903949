//! Each failure, and whether something that the user asked for excuses it.

use foldhash::{HashMap, HashSet};

use super::{Evidence, Policy, flaky, quarantine};
use crate::analysis::families;
use crate::model::{Case, Ids, Report, Run, Signature, TestId, enum_with_names};

enum_with_names! {
    Excuse {
        Flaky = "flaky",
        Preexisting = "preexisting",
        Quarantine = "quarantine",
    }
}

/// One plain sentence: why the excuse holds, or why it does not.
pub type Ruling = Result<String, String>;

pub struct Failure<'a> {
    pub report: &'a Report,
    pub case: &'a Case,
    pub excuse: Option<Excuse>,
    /// Why it is excused, or why not. Empty if no excuse was asked for.
    pub reason: String,
}

pub fn review<'a>(policy: &Policy, evidence: &Evidence<'a>) -> Vec<Failure<'a>> {
    let baseline = evidence.baseline.filter(|_| policy.excuse_preexisting);
    let tallies = baseline.map(|baseline| (tally(baseline), tally(evidence.run)));
    let history = evidence.history.filter(|_| policy.excuse_flaky);
    let red = evidence.run.cases_by_report().filter(|(_, case)| case.is_red());
    let review = |(report, case): (&'a Report, &'a Case)| {
        let id = evidence.ids.get(case.id);
        let rulings = [
            (Excuse::Quarantine, quarantine::rule(&policy.quarantine, id, evidence.today)),
            (Excuse::Preexisting, tallies.as_ref().map(|(was, is)| preexisting(case, was, is))),
            (Excuse::Flaky, history.map(|history| flaky::rule(case, history, evidence.own_branch))),
        ];
        let mut refusals = Vec::new();
        let held = rulings.into_iter().find_map(|(excuse, ruling)| match ruling? {
            Ok(reason) => Some((Some(excuse), reason)),
            Err(refusal) => {
                refusals.push(refusal);
                None
            }
        });
        let (excuse, reason) = held.unwrap_or_else(|| (None, refusals.join(" ")));
        Failure { report, case, excuse, reason }
    };
    let mut failures: Vec<_> = red.map(review).collect();
    follow_subtests(&mut failures, evidence.ids);
    failures
}

/// How often an id failed in a run, and how.
type Tally = HashMap<TestId, (usize, HashSet<Option<Signature>>)>;

fn tally(run: &Run) -> Tally {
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

fn preexisting(case: &Case, baseline: &Tally, now: &Tally) -> Ruling {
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

/// Excuses a test that failed only through its subtests, if they all are excused.
fn follow_subtests(failures: &mut [Failure], ids: &Ids) {
    let cases: Vec<_> = failures.iter().map(|failure| (failure.report, failure.case)).collect();
    for family in families(&cases, ids) {
        let excuses: Option<Vec<Excuse>> =
            family.subtests.iter().map(|subtest| failures[*subtest].excuse).collect();
        let Some(excuses) = excuses else { continue };
        for parent in family.parents {
            let parent = &mut failures[parent];
            if parent.excuse.is_none() {
                parent.excuse = excuses.first().copied();
                parent.reason =
                    "It failed only through its subtests, which are all excused.".into();
            }
        }
    }
}
