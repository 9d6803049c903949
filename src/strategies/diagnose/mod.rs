//! Making a test fail on demand, and finding what it takes. `docs/diagnose.md` gives the method.

mod failure;
mod lab;
mod order;
mod rates;
mod switches;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use failure::{FailureKind, Locate};
pub use lab::{Proof, Stopped, Trial};

use self::lab::{Lab, Step};
use super::lookup::{KnownTest, Miss, known_tests, list, named};
use crate::execute::{Error, Results, Tests};
use crate::identity::Fit;
use crate::model::{Cause, Counts, Factor, Problem, Report, TestId};
use crate::runners::driver::TestOrder;
use crate::text::{brief, elide};

/// The cheap and the likely come first. Each knows when it cannot apply.
const STEPS: [fn(&mut Lab) -> Step; 10] = [
    order::likely_orders,
    switches::leftover_state,
    switches::repetition,
    |lab| switches::seeds(lab, 20),
    switches::time_zone,
    order::shuffled_orders,
    rates::workers,
    order::neighbours,
    // This many clean runs rule out a rate of 5%.
    |lab| switches::seeds(lab, 59),
    rates::load,
];
const FIRST_RUNS_ALONE: usize = 3;
const MOST_CANDIDATES: usize = 20;

pub struct Question<'a> {
    pub name: &'a str,
    pub budget: Duration,
    pub locate: &'a Locate<'a>,
    /// What a history knows of a test.
    pub past: &'a (dyn Fn(TestId) -> PastFailures + Sync),
}

#[derive(Default)]
pub struct PastFailures {
    pub kinds: Vec<FailureKind>,
    /// The tests that ran ahead of it when it last failed.
    pub ahead: Vec<TestId>,
}

pub struct Diagnosis {
    /// None of them has a selector if the command is only ever run whole.
    pub tests: Vec<KnownTest>,
    pub target: usize,
    pub proof: Proof,
    /// The latest, as a report of that one case.
    pub failure: Option<Report>,
    /// The same for a failure that is not the one that was sought, and how many there were.
    pub other_failure: Option<(Report, usize)>,
    pub tried: Vec<(Factor, Counts)>,
    pub not_varied: Vec<Factor>,
    /// If the search was stopped while it narrowed them down: how many tests it still suspected.
    pub suspects: Option<usize>,
    /// It passed alone until some run, and has failed alone ever since.
    pub has_turned: bool,
    pub stopped: Option<Stopped>,
    /// Why a run did not execute the test, if one did not.
    pub problem: Option<Problem>,
    pub starts: usize,
}

/// `first` is a whole run that was made already, of a command that has no runner.
pub fn diagnose(
    tests: &mut dyn Tests,
    question: &Question,
    first: Option<Results>,
) -> Result<Diagnosis, Miss> {
    let (listing, was_run) =
        first.map_or_else(|| list(tests, Some(question.budget)), |it| Ok((it, true)))?;
    let known = known_tests(&listing);
    let found = named(question.name, Fit::Part, &known, &tests.ids());
    let target = match found[..] {
        // A command without results is one test, whatever the user calls it.
        [] if listing.is_driven && matches!(&known[..], [only] if only.selector.is_none()) => 0,
        [] => return Err(Miss::absent(question.name, (&listing, was_run), &tests.ids())),
        [target] => target,
        _ => {
            return Err(
                ambiguous(question.name, found.iter().map(|test| known[*test].id), tests).into()
            );
        }
    };
    let past = (question.past)(known[target].id);
    let mut lab = Lab::new(tests, (known, target), (past.kinds, &past.ahead), question.locate);
    (lab.time_left, lab.starts) = (question.budget.saturating_sub(listing.time), 1);
    let found = search(&mut lab, Some(listing).filter(|_| was_run));
    let (proof, stopped) = (found.clone().ok().flatten(), found.err());
    Ok(Diagnosis {
        proof: proof.unwrap_or_else(|| without_cause(&lab, stopped.is_none())),
        not_varied: not_varied(&lab),
        has_turned: lab.alone.is_sorted()
            && lab.alone.starts_with(&[false])
            && lab.alone.ends_with(&[true; 5]),
        tried: lab.tried.into_iter().collect(),
        tests: lab.known,
        target,
        failure: lab.failure,
        other_failure: lab.other_failure,
        suspects: lab.suspects,
        stopped,
        problem: lab.problem,
        starts: lab.starts,
    })
}

fn search(lab: &mut Lab, whole: Option<Results>) -> Step {
    // Ahead of any run alone, which could leave something behind.
    lab.begin(Factor::WholeCommand, "Running the whole command");
    lab.replay = match whole {
        Some(results) => lab.take_whole_run(&results),
        None => lab.whole_run()?,
    };
    lab.begin(Factor::Alone, "Running the test alone");
    for _ in 0..FIRST_RUNS_ALONE {
        lab.run(&Trial::default())?;
    }
    if lab.alone.is_empty() {
        lab.stop_selecting();
    }
    STEPS.iter().find_map(|step| step(lab).transpose()).transpose()
}

fn without_cause(lab: &Lab, is_finished: bool) -> Proof {
    let counts = |factor| lab.tried.get(&factor).copied().unwrap_or_default();
    let (alone, whole) = (counts(Factor::Alone), counts(Factor::WholeCommand));
    let cause = match () {
        _ if lab.failure.is_none() && alone.runs == 0 => Cause::Unknown,
        _ if lab.failure.is_none() => Cause::NotReproduced,
        _ if lab.has_passed || !is_finished => Cause::Unknown,
        _ => Cause::AlwaysFails,
    };
    let is_whole = alone.failures == 0 && whole.failures > 0;
    let failing = Trial { is_whole, ..Trial::default() };
    Proof {
        cause,
        failing,
        passing: None,
        with: if is_whole { whole } else { alone },
        without: None,
    }
}

fn not_varied(lab: &Lab) -> Vec<Factor> {
    let abilities = lab.abilities;
    let is_varied = [
        (Factor::Order, !matches!(abilities.order, TestOrder::Own)),
        (Factor::Repetition, abilities.repeats),
        (Factor::HashSeed, abilities.has_hash_seed),
        (Factor::RandomSeed, abilities.has_random_seed),
        (Factor::Workers, abilities.has_workers),
    ];
    is_varied.into_iter().filter(|(_, is_varied)| !is_varied).map(|(factor, _)| factor).collect()
}

fn ambiguous(name: &str, ids: impl ExactSizeIterator<Item = TestId>, tests: &dyn Tests) -> Error {
    let (count, all) = (ids.len(), tests.ids());
    let mut cause = format!("\"{}\" matches {count} tests:", brief(name));
    cause.extend(
        ids.take(MOST_CANDIDATES).map(|id| format!("\n  {}", elide(&all.spelling(id), 240))),
    );
    cause.extend(
        (count > MOST_CANDIDATES).then(|| format!("\n  and {} more", count - MOST_CANDIDATES)),
    );
    Error::new(cause, "Give more of the id, or all of it.")
}
