//! The conditions that only make a failure more likely: other workers, and a busy machine.

use super::lab::{Lab, Proof, Seen, Step, Trial};
use super::order::{behind, try_each};
use crate::execute::Conditions;
use crate::model::{Cause, Counts, Factor};
use crate::strategies::chance::chance_of_split;

const WHOLE_RUNS: usize = 5;
const BUSY_RUNS: usize = 12;
/// For each of the two, so that together they make up a cause for no more than one test in 200.
const MOST_CHANCE: f64 = 0.0025;

/// A command that shuffles its tests by itself shows a polluter here too.
pub fn workers(lab: &mut Lab) -> Step {
    if lab.others.is_empty() || lab.steady_result() != Some(Seen::Passed) {
        return Ok(None);
    }
    let mut orders = vec![lab.replay.ahead.clone()];
    for number in 0..WHOLE_RUNS {
        lab.begin(
            Factor::WholeCommand,
            Some("Running the whole command again").filter(|_| number == 0),
        );
        let run = lab.whole_run()?;
        if run.seen == Seen::Failed
            && (!orders.contains(&run.ahead) || lab.replay.seen != Seen::Failed)
        {
            orders.push(run.ahead.clone());
            if let Some(proof) =
                try_each(lab, "Trying the order in which it failed", [behind(run.ahead)])?
            {
                return Ok(Some(proof));
            }
        }
    }
    if !lab.abilities.has_workers {
        return Ok(None);
    }
    let seen = lab.tried.get(&Factor::WholeCommand).copied().unwrap_or_default();
    let one_at_a_time = behind(orders.pop().unwrap_or_default());
    compare(
        lab,
        Cause::Parallel,
        (Trial { is_whole: true, ..Trial::default() }, one_at_a_time),
        seen.rate(),
    )
}

pub fn load(lab: &mut Lab) -> Step {
    let usual = lab.tried.get(&Factor::Alone).copied().unwrap_or_default();
    if usual.rate() > 0.7 {
        return Ok(None);
    }
    lab.begin(Factor::Load, "Running it on a busy machine");
    let busy = Trial::under(Conditions { is_busy: true, ..Conditions::default() });
    for _ in 0..BUSY_RUNS {
        lab.run(&busy)?;
    }
    let seen = lab.tried.get(&Factor::Load).copied().unwrap_or_default();
    compare(lab, Cause::Load, (busy, Trial::default()), seen.rate() - usual.rate())
}

/// By an exact test on new runs, whose number is fixed in advance by the `difference` in rates so far.
fn compare(
    lab: &mut Lab,
    cause: Cause,
    (failing, passing): (Trial, Trial),
    difference: f64,
) -> Step {
    let runs = match difference {
        0.9.. => 10,
        0.5.. => 20,
        0.15.. => 40,
        _ => return Ok(None),
    };
    lab.begin_confirming(cause);
    let (mut with, mut without) = (Counts::default(), Counts::default());
    for left in (0..runs).rev() {
        for (trial, counts) in [(&failing, &mut with), (&passing, &mut without)] {
            let seen = lab.run(trial)?;
            if seen == Seen::Failed || lab.is_clear(seen) {
                counts.add(seen == Seen::Failed);
            }
        }
        // Giving up early can only lose a cause, and never make one up.
        let best = Counts { runs: with.runs + left, failures: with.failures + left };
        let is_hopeless =
            chance_of_split(best, Counts { runs: without.runs + left, ..without }) > MOST_CHANCE;
        if is_hopeless || left <= runs / 2 && with.failures <= without.failures + 1 {
            return Ok(None);
        }
    }
    Ok(Some(Proof { cause, failing, passing: Some(passing), with, without: Some(without) }))
}
