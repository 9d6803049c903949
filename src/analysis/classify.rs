//! Telling flakes from breakage in one test's executions. `docs/flakiness.md` gives the method.

use std::cmp::Reverse;

use crate::model::{Finding, Positive, enum_with_names};
use crate::text::{Masked, count};

/// What happens by chance less often than this is taken to be a change.
pub const ALPHA: f64 = 0.02;
/// A streak of this many failures may be a breakage.
pub const BREAKAGE: usize = 3;

enum_with_names! {
    /// Ordered from worst to best.
    Class {
        Regressed = "regressed",
        Broken = "broken",
        NewFailure = "new_failure",
        Flaky = "flaky",
        Recovered = "recovered",
        InsufficientData = "insufficient_data",
        Stable = "stable",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Passed,
    Retried,
    /// Failed on a commit on which it also passed. It counts as a retried pass, except that it
    /// still shows how often a run ends red.
    FailedOnPassingCommit,
    Failed,
    /// Reruns showed that it was no chance, as for a test that depends on the others.
    FailedForCause,
}

impl Step {
    pub fn ended_red(self) -> bool {
        matches!(self, Self::FailedOnPassingCommit | Self::Failed | Self::FailedForCause)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub min_runs: usize,
    /// All runs tested the same code, so their order means nothing.
    pub same_commit: bool,
}

impl Method {
    pub fn new(min_runs: Option<Positive>, same_commit: bool) -> Self {
        Self { min_runs: min_runs.map_or(3, Positive::get), same_commit }
    }
}

#[derive(Clone, Debug)]
pub struct Classification {
    pub class: Class,
    /// One plain sentence.
    pub reason: String,
}

impl Classification {
    /// The reason, followed by the test's finding.
    pub fn reason_with(self, finding: Option<Finding>) -> Masked {
        let finding = finding.map(|finding| format!(" It {}.", finding.plain_words()));
        (self.reason + &finding.unwrap_or_default()).into()
    }
}

pub fn classify(steps: &[Step], method: Method) -> Classification {
    let found = |class, reason| Classification { class, reason };
    let (passed, for_cause) = (tally(steps, Step::Passed), tally(steps, Step::FailedForCause));
    let failed = tally(steps, Step::Failed) + for_cause;
    let runs = || count(steps.len(), "run");
    let flaky = || found(Class::Flaky, describe_flakes(steps));
    if steps.len() < method.min_runs {
        if passed + failed < steps.len() {
            return flaky();
        }
        let reason = format!("Executed in {}, and a class needs {}.", runs(), method.min_runs);
        return found(Class::InsufficientData, reason);
    }
    if passed == steps.len() {
        return found(Class::Stable, format!("No failure seen in {}.", runs()));
    }
    if failed == steps.len() {
        return found(Class::Broken, format!("Never passed in {}.", runs()));
    }
    let failing = |streak: usize| {
        let class = if streak < BREAKAGE { Class::NewFailure } else { Class::Regressed };
        let last = if streak == 1 { "run".to_owned() } else { format!("{streak} runs") };
        found(class, format!("Failed in the last {last}, which its past does not explain."))
    };
    let reds = steps.iter().rev().take_while(|step| step.ended_red());
    if reds.clone().any(|step| *step == Step::FailedForCause) {
        return failing(reds.count());
    }
    if method.same_commit && passed + for_cause < steps.len() {
        return flaky();
    }
    let kept: Vec<Step> = without_breakages(steps).map(|index| steps[index]).collect();
    let streak = red_streak(&kept);
    if streak > 0 {
        return if ending_chance(steps) >= ALPHA { flaky() } else { failing(streak) };
    }
    let is_over = kept.iter().rposition(|step| *step != Step::Passed).is_none_or(|last| {
        chance(kept.len() - last - 1, tally(&kept[..last], Step::Passed), last) < ALPHA
    });
    if !is_over {
        return flaky();
    }
    let green = steps.iter().rev().take_while(|step| **step == Step::Passed).count();
    found(Class::Recovered, format!("Its failures are over: {} since.", count(green, "green run")))
}

fn describe_flakes(steps: &[Step]) -> String {
    let red = steps.iter().filter(|step| step.ended_red()).count();
    let what = match (red, tally(steps, Step::Retried)) {
        (0, retried) => format!("Passed only on retry in {retried}"),
        (red, 0) => format!("Failed in {red}"),
        (red, retried) => format!("Failed in {red} and passed only on retry in {retried}"),
    };
    let proof = if steps.contains(&Step::FailedOnPassingCommit) {
        ", and went both ways on one commit"
    } else {
        ""
    };
    format!("{what} of {}{proof}.", count(steps.len(), "run"))
}

fn tally(steps: &[Step], kind: Step) -> usize {
    steps.iter().filter(|step| **step == kind).count()
}

/// How many failures the steps end in.
fn red_streak(steps: &[Step]) -> usize {
    steps.iter().rev().take_while(|step| **step == Step::Failed).count()
}

/// The chance that the test's past alone would give the failures that it ends in.
pub fn ending_chance(steps: &[Step]) -> f64 {
    let streak = red_streak(steps);
    let kept: Vec<Step> = without_breakages(steps).map(|index| steps[index]).collect();
    let past = &kept[..kept.len() - streak];
    if past.iter().all(|step| *step == Step::Passed) {
        return 0.0;
    }
    chance(streak, past.iter().filter(|step| step.ended_red()).count(), past.len())
}

/// The indexes of the steps that remain when past breakages are set aside: the failures with a known
/// cause, and those finished streaks of failures that the test's other failures do not explain.
pub fn without_breakages(steps: &[Step]) -> impl Iterator<Item = usize> + use<> {
    let mut streaks = Vec::new();
    let mut start = 0;
    for stretch in steps.chunk_by(|a, b| a == b) {
        let end = start + stretch.len();
        if stretch[0] == Step::Failed && stretch.len() >= BREAKAGE && end < steps.len() {
            streaks.push(start..end);
        }
        start = end;
    }
    streaks.sort_by_key(|streak| Reverse(streak.len()));
    let mut is_kept = Vec::from_iter(steps.iter().map(|step| *step != Step::FailedForCause));
    let (mut failures, mut runs) = (tally(steps, Step::Failed), steps.len());
    for streak in streaks {
        (failures, runs) = (failures - streak.len(), runs - streak.len());
        if failures > 0 && chance(streak.len(), failures, runs) >= ALPHA {
            break;
        }
        is_kept[streak].fill(false);
    }
    (0..steps.len()).filter(move |index| is_kept[*index])
}

/// The chance of `streak` hits in a row after `hits` in `runs`: beta-binomial, Jeffreys prior.
fn chance(streak: usize, hits: usize, runs: usize) -> f64 {
    (0..streak).map(|i| ((hits + i) as f64 + 0.5) / (runs + 1 + i) as f64).product()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn steps(letters: &str) -> Vec<Step> {
        let step = |letter| match letter {
            'P' => Step::Passed,
            'R' => Step::Retried,
            'D' => Step::FailedOnPassingCommit,
            'C' => Step::FailedForCause,
            _ => Step::Failed,
        };
        letters.chars().map(step).collect()
    }

    fn class(history: &str, same_commit: bool) -> Class {
        classify(&steps(history), Method::new(None, same_commit)).class
    }

    #[test]
    fn each_class_has_its_histories() {
        for (wanted, histories) in [
            (Class::InsufficientData, &["", "PF"][..]),
            (Class::Stable, &["PPP"]),
            (Class::Broken, &["FFFFF"]),
            (Class::Flaky, &["R", "PFPFP", "FPFPF", "PPRPP", "DDDP", "PFPFPFPFFF"]),
            (Class::NewFailure, &["PPPPF", "PPPFF", "PPFFFFPPPPPPF", "PFPPPPPPPPPPPPFF"]),
            (Class::Regressed, &["PPPPPFFF", "PPFPPPPPPPFFFF"]),
            (Class::Recovered, &["FFFP", "FFFPPPPP", "FPFPFPFPFPPPPPPPPPPPP"]),
        ] {
            for history in histories {
                assert_eq!(class(history, false), wanted, "{history}");
            }
        }
    }

    #[test]
    fn a_failure_with_a_known_cause_is_no_flake() {
        for same_commit in [false, true] {
            assert_eq!(class("PCPCPC", same_commit), Class::NewFailure);
            assert_eq!(class("PRPRPCFC", same_commit), Class::Regressed);
            assert_eq!(class("PCPCP", same_commit), Class::Recovered);
            assert_eq!(class("CFC", same_commit), Class::Broken);
            assert_eq!(class("PCPRP", same_commit), Class::Flaky);
        }
    }

    #[test]
    fn on_one_commit_any_mix_is_flaky() {
        for history in ["PPPPF", "PPPPPFFF", "FFFPPPPP"] {
            assert_eq!(class(history, true), Class::Flaky, "{history}");
        }
        assert_eq!(class("FFF", true), Class::Broken);
    }

    #[test]
    fn chance_follows_the_formula() {
        assert!((chance(2, 1, 9) - 1.5 / 10.0 * 2.5 / 11.0).abs() < 1e-12);
    }
}
