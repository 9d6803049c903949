//! When a test's trouble began, and which way it is going. `docs/health.md` gives the method.

use super::classify::{Class, Step, without_breakages};
use crate::model::enum_with_names;

/// With fewer executions or setbacks than these, no change could be told from luck.
const FEWEST_EXECUTIONS: usize = 10;
const FEWEST_SETBACKS: usize = 5;
/// Halves that differ by chance less often than this are a trend.
const CHANCE: f64 = 0.05;

enum_with_names! {
    Trend {
        Better = "better",
        Worse = "worse",
        Steady = "steady",
    }
}

/// Compares the failures and retries in the newer half of the steps with those in the older.
pub fn trend(steps: &[Step]) -> Option<Trend> {
    let setbacks = |steps: &[Step]| steps.iter().filter(|step| **step != Step::Passed).count();
    let half = Some(steps.len() / 2).filter(|_| steps.len() >= FEWEST_EXECUTIONS)?;
    let (older, newer) = (setbacks(&steps[..half]), setbacks(&steps[steps.len() - half..]));
    if chance_of_at_least(older.max(newer), older + newer, half) < CHANCE {
        return Some(if newer > older { Trend::Worse } else { Trend::Better });
    }
    (setbacks(steps) >= FEWEST_SETBACKS).then_some(Trend::Steady)
}

/// The chance that `least` or more of `all` setbacks fall into one given half: Fisher's exact test.
fn chance_of_at_least(least: usize, all: usize, half: usize) -> f64 {
    // In logarithms, since the counts of a long history overflow.
    let ways = |of: usize, chosen: usize| -> f64 {
        (0..chosen).map(|i| ((of - i) as f64 / (i + 1) as f64).ln()).sum()
    };
    let total = ways(2 * half, all);
    let chance = |here| (ways(half, here) + ways(half, all - here) - total).exp();
    // The chances only fall from here on.
    (least..=all.min(half)).map(chance).take_while(|chance| *chance > 1e-9).sum()
}

/// The index of a flaky test's first flake, or of the first red in another's newest streak.
pub fn onset(steps: &[Step], class: Class) -> Option<usize> {
    let is_setback = |index: &usize| steps[*index] != Step::Passed;
    let first_flake = || without_breakages(steps).find(is_setback);
    let newest_streak = || {
        let last = steps.iter().rposition(|step| step.ended_red())?;
        Some(steps[..last].iter().rposition(|step| !step.ended_red()).map_or(0, |pass| pass + 1))
    };
    match class {
        Class::Flaky | Class::Recovered => first_flake().or_else(newest_streak),
        _ => newest_streak(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::classify::tests::steps;

    #[test]
    fn a_trend_needs_more_than_luck_and_steady_needs_enough_to_tell() {
        for (letters, expected) in [
            ("PPPPPPPPFFFF", Some(Trend::Worse)),
            ("RRFRPPPPPPPPP", Some(Trend::Better)),
            ("PFPFPPFPFPFP", Some(Trend::Steady)),
            ("PFPFPFPFPFP", Some(Trend::Steady)),
            ("FFFFFFFFFF", Some(Trend::Steady)),
            ("PPPPPPPPPFPF", None),
            ("PPPPFFFF", None),
        ] {
            assert_eq!(trend(&steps(letters)), expected, "{letters}");
        }
        assert_eq!(trend(&steps(&"PF".repeat(2500))), Some(Trend::Steady));
        assert!((chance_of_at_least(4, 4, 6) - 15.0 / 495.0).abs() < 1e-12);
    }

    #[test]
    fn trouble_begins_with_the_newest_streak_or_the_first_flake() {
        assert_eq!(onset(&steps("PFPPPPFFF"), Class::Regressed), Some(6));
        assert_eq!(onset(&steps("FFF"), Class::Broken), Some(0));
        assert_eq!(onset(&steps("FFFFFFPPPPPRPPPF"), Class::Flaky), Some(11));
        assert_eq!(onset(&steps("PFFFPPPP"), Class::Recovered), Some(1));
        assert_eq!(onset(&steps("PPP"), Class::Stable), None);
    }
}
