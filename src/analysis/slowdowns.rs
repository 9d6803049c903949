//! Tests that took much longer than they usually do. `docs/health.md` gives the method.

use super::median::median;
use super::snapshot::Snapshot;
use crate::identity::TestIdentity;
use crate::model::{Ids, Mark, TestId};

/// How many earlier passes a test needs before it is judged, and how many make its usual time.
pub const FEWEST_PASSES: usize = 10;
const MOST_PASSES: usize = 20;
/// Load alone doubles a duration.
const RATIO: f64 = 2.5;
/// Tests that wait for a disk are erratic, so the loss must also be this many usual deviations.
const DEVIATIONS: f64 = 6.0;
/// Only tests that take this many seconds show how fast the machine was, and this many are needed.
const SHORTEST_YARDSTICK: f64 = 0.05;
const FEWEST_YARDSTICKS: usize = 5;
/// Sleeps do not speed up, and a machine slower than this is itself worth an alarm.
const SPEED_FACTORS: (f64, f64) = (1.0, 3.0);

/// The factor hides a slowdown of the whole suite, so from here on people are told it.
pub const NOTABLE_SPEED_FACTOR: f64 = 1.25;
/// The seconds that a test must have lost. Short tests are mostly noise.
pub const LOSS_TO_GATE: f64 = 1.0;
pub const LOSS_TO_REPORT: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub id: TestId,
    pub seconds: f64,
    pub usual_seconds: f64,
    deviation: f64,
}

impl Timing {
    /// The first of the newest passes in a row that were nearer to its new time than to its usual one,
    /// and the pass before that. `runs` are those that it was found in.
    pub fn onset(&self, runs: &[Snapshot]) -> [Option<usize>; 2] {
        let halfway = (self.seconds + self.usual_seconds) / 2.0;
        let passes =
            runs.iter().enumerate().rev().filter(|(_, run)| run.mark(self.id) == Mark::Passed);
        let mut first_slow = None;
        for (run, seconds) in passes.filter_map(|(index, run)| Some((index, run.seconds(self.id)?)))
        {
            if f64::from(seconds) < halfway {
                return [first_slow, Some(run)];
            }
            first_slow = Some(run);
        }
        [first_slow, None]
    }
}

pub struct Slowdowns {
    /// The greatest loss first.
    pub tests: Vec<Timing>,
    /// How many times as long the run's tests took on the whole.
    pub speed_factor: f64,
}

/// Judges the last of `runs`, which must have their durations. `None` if no test has passed often enough.
pub fn slowdowns(runs: &[Snapshot], least_loss: f64, ids: &Ids) -> Option<Slowdowns> {
    let (newest, earlier) = runs.split_last()?;
    let shared: foldhash::HashSet<TestId> = runs.iter().flat_map(Snapshot::shared_ids).collect();
    let mut times = Vec::new();
    let timing = |test: TestIdentity| {
        let (id, test) = (test.id, test.shared_elsewhere(shared.contains(&test.id)));
        let seconds = newest.passing_seconds_of(test)?;
        let passes = earlier.iter().rev().filter_map(|run| run.passing_seconds_of(test));
        times.clear();
        times.extend(passes.take(MOST_PASSES));
        let usual_seconds = median(&mut times).filter(|_| times.len() >= FEWEST_PASSES)?;
        times.iter_mut().for_each(|time| *time = (*time - usual_seconds).abs());
        Some(Timing { id, seconds, usual_seconds, deviation: median(&mut times)? })
    };
    let mut tests: Vec<Timing> = newest.reached().filter_map(timing).collect();
    if tests.is_empty() {
        return None;
    }
    let speed_factor = speed_factor(&tests);
    tests.retain(|test| {
        let seconds = test.seconds / speed_factor;
        let loss = seconds - test.usual_seconds;
        seconds > RATIO * test.usual_seconds
            && loss > DEVIATIONS * test.deviation
            && loss >= least_loss
    });
    let loss = |test: &Timing| test.seconds - test.usual_seconds;
    tests.sort_by(|a, b| loss(b).total_cmp(&loss(a)).then_with(|| ids.compare(a.id, b.id)));
    Some(Slowdowns { tests, speed_factor })
}

fn speed_factor(tests: &[Timing]) -> f64 {
    let yardsticks = tests.iter().filter(|test| test.usual_seconds >= SHORTEST_YARDSTICK);
    let mut ratios: Vec<f64> = yardsticks.map(|test| test.seconds / test.usual_seconds).collect();
    let factor = median(&mut ratios).filter(|_| ratios.len() >= FEWEST_YARDSTICKS);
    factor.unwrap_or(1.0).clamp(SPEED_FACTORS.0, SPEED_FACTORS.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::run_of;
    use crate::model::{Case, Outcome, Scope};

    /// The indexes of the slow tests in the last run, and its speed factor.
    fn judge(runs: &[&[f64]], least_loss: f64) -> Option<(Vec<usize>, f64)> {
        let mut ids = Ids::default();
        let tests: Vec<_> =
            (0..9).map(|test| ids.push(&Scope::default(), &test.to_string())).collect();
        let snapshot = |times: &&[f64]| {
            let cases = tests.iter().zip(*times);
            let cases = cases.map(|(id, time)| Case::new(*id, 0, Outcome::Passed, Some(*time)));
            Snapshot::with_durations(&run_of(cases.collect()))
        };
        let found = slowdowns(&runs.iter().map(snapshot).collect::<Vec<_>>(), least_loss, &ids)?;
        Some((found.tests.iter().map(|test| test.id.index()).collect(), found.speed_factor))
    }

    #[test]
    fn a_slow_test_is_past_the_ratio_its_own_scatter_and_the_least_loss() {
        let past = [&[1.0, 1.0, 0.125, 1.0][..], &[1.0, 1.0, 0.125, 3.0]].repeat(5);
        let runs = [&past[..], &[&[2.6, 2.5, 0.5, 7.0]]].concat();
        assert_eq!(judge(&runs, LOSS_TO_GATE), Some((vec![0], 1.0)));
        assert_eq!(judge(&runs, LOSS_TO_REPORT), Some((vec![0, 2], 1.0)));
        assert_eq!(judge(&runs[1..], LOSS_TO_GATE), None);
    }

    #[test]
    fn a_slow_machine_is_allowed_for_up_to_three_times() {
        let now =
            |times: &[f64]| judge(&[&[&[1.0; 5][..]; 10][..], &[times]].concat(), LOSS_TO_GATE);
        assert_eq!(now(&[3.0, 3.0, 3.0, 7.0, 8.0]), Some((vec![4], 3.0)));
        assert_eq!(now(&[9.0; 5]), Some((vec![0, 1, 2, 3, 4], 3.0)));
        assert_eq!(now(&[0.1, 0.1, 0.1, 0.1, 2.0]), Some((vec![], 1.0)));
    }
}
