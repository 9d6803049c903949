//! A diagnosis in words.

use std::time::Duration;

use crate::answer::Test;
use crate::model::{Cause, Code, Level, Problem};
use crate::runners::driver::Place;
use crate::strategies::diagnose::{Diagnosis, Proof, Stopped, Trial};
use crate::strategies::ruled_out_rate;
use crate::text::{Masked, brief, count, percent};

/// The cause in a sentence.
pub fn reason(found: &Diagnosis, culprits: &[Masked]) -> Masked {
    let Proof { cause, failing, with, .. } = &found.proof;
    let culprits = Vec::from_iter(culprits.iter().map(Masked::original)).join(" and ");
    let [failing_label, passing_label] = labels(found);
    let sentence = match cause {
        Cause::Polluted => format!("It fails after {culprits}, and passes alone."),
        Cause::NeedsOtherTest => format!("It fails unless {culprits} ran before it."),
        Cause::NotRepeatable => {
            "It fails the second time in one process, so it changes state that it depends on."
                .into()
        }
        Cause::LeftoverState => {
            format!("It fails on what its last run left in the {}.", place(failing))
        }
        Cause::HashSeed | Cause::RandomSeed | Cause::TimeZone => {
            format!("It fails {failing_label}, and passes {passing_label}.")
        }
        Cause::Parallel => "It fails more often beside other workers.".into(),
        Cause::Load => "It fails more often on a busy machine, so it depends on timing.".into(),
        Cause::AlwaysFails => {
            "It failed in every run, whatever was varied, so it looks broken and not flaky.".into()
        }
        Cause::Unknown if found.failure.is_none() => "No run of the test alone got as far as a result.".into(),
        Cause::Unknown if found.has_turned => {
            "It passed alone at first, and has failed ever since. Some run may have left state where no fresh folder helps, as in a database or at a fixed path.".into()
        }
        Cause::Unknown if found.stopped.is_some() => {
            "It failed, but the search ended before a cause was confirmed.".into()
        }
        Cause::Unknown if with.failures == 0 => {
            "It failed under one condition, but new runs did not confirm that.".into()
        }
        Cause::Unknown => format!(
            "It failed in {} of {}, and nothing that was varied explains that.",
            with.failures,
            count(with.runs, "run")
        ),

        Cause::NotReproduced => format!(
            "It never failed{}. Its runs {failing_label} rule out a rate of {} or more, with 95% confidence.",
            if found.other_failure.is_some() { " as the history has it" } else { "" },
            percent(ruled_out_rate(with.runs))
        ),
    };
    sentence.into()
}

/// The condition under which it fails, and the one under which it does not.
pub fn labels(found: &Diagnosis) -> [String; 2] {
    let Proof { cause, failing, passing, .. } = &found.proof;
    let passing = passing.clone().unwrap_or_default();
    let is_selected = found.tests[found.target].selector.is_some();
    let others = |trial: &Trial| {
        if trial.ahead.len() == 1 { "after that test" } else { "after those tests" }
    };
    let fixed = match cause {
        Cause::Polluted => [others(failing), "alone"],
        Cause::NeedsOtherTest => ["alone", others(&passing)],
        Cause::NotRepeatable => ["twice in one process", "once"],
        Cause::LeftoverState => {
            return ["used", "fresh"].map(|state| format!("in a {state} {}", place(failing)));
        }
        Cause::HashSeed => {
            return [failing, &passing]
                .map(|it| format!("with PYTHONHASHSEED={}", it.conditions.hash_seed.unwrap_or(0)));
        }
        Cause::RandomSeed => {
            return [failing, &passing].map(|it| {
                format!("with the random seed {}", it.conditions.random_seed.unwrap_or(0))
            });
        }
        Cause::TimeZone => {
            let label = |it: &Trial| {
                it.conditions
                    .time_zone
                    .map_or("in this machine's time zone".into(), |zone| format!("in {zone}"))
            };
            return [failing, &passing].map(label);
        }
        Cause::Parallel => ["with the command's workers", "one test at a time"],
        Cause::Load => ["on a busy machine", "on a quiet one"],
        _ if failing.is_whole || !is_selected => ["in the whole command", ""],
        _ => ["alone", ""],
    };
    fixed.map(String::from)
}

fn place(trial: &Trial) -> &'static str {
    trial.conditions.fresh.map_or(Place::Checkout, |(place, _)| place).plain_words()
}

/// `other` is a failure that was not the one sought, and how many there were.
pub fn problems(found: &Diagnosis, other: Option<(Test, usize)>, budget: Duration) -> Vec<Problem> {
    let stopped = found.stopped.map(|why| stopped(why, found.suspects, budget));
    let other = other.map(|(test, times)| {
        let said = brief(test.headline().unwrap_or("(no message)"));
        Problem::new(
            Code::OtherFailure,
            format!("it failed in another way in {}: {said}", count(times, "run")),
        )
    });
    stopped.into_iter().chain(other).chain(found.problem.clone()).collect()
}

pub fn stopped(why: Stopped, suspects: Option<usize>, budget: Duration) -> Problem {
    let mut message = match why {
        Stopped::OutOfTime => format!("the --budget of {} s ran out", budget.as_secs_f64()),
        Stopped::Signal => "mcp-qa was told to stop".into(),
    };
    message.extend(suspects.map(|left| format!(", with the other tests narrowed down to {left}")));
    Problem { level: Level::Warn, ..Problem::new(Code::Interrupted, message) }
}
