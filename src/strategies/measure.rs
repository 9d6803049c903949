//! Whether a change has made a steady test flaky, or the test has only had bad luck.

use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::findings::{Tally, let_stand};
use super::progress::Progress;
use crate::execute::{Options, Selection, Tests};
use crate::identity::pair_up;
use crate::model::{AttemptKind, Case, CaseIndex, Explanation, Finding, Mark};
use crate::policy::STEADY_PASSES;
use crate::text::count;

const EXECUTIONS: usize = 10;
/// A test that fails once in fifty fails this often in fewer than one measurement of a thousand.
const FAILURES_OF_A_FLAKY_TEST: usize = 3;
const LEAST_TIME: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Counts {
    executions: usize,
    failures: usize,
    has_passed: bool,
}

/// Lets the failure of each of the `steady` tests stand that now fails often.
pub fn measure(
    progress: &mut Progress,
    steady: &[CaseIndex],
    tests: &mut dyn Tests,
    first_attempt: Duration,
) {
    let ids: HashSet<_> = steady.iter().map(|case| progress.run.at(*case).1.id).collect();
    let mut time_left = first_attempt.max(LEAST_TIME);
    let options = |time_left| Options {
        is_quiet: true,
        without_cache: true,
        time_limit: Some(time_left),
        ..Options::of_rerun(AttemptKind::Measure)
    };
    let Ok(selected) = progress.catalogue.flake_selection(&ids) else { return };
    if ids.is_empty() || tests.check(Selection::Only(&selected), options(time_left)).is_err() {
        return;
    }
    let what = count(steady.len(), "test");
    tests.say(&format!("Measuring {what} that used to be steady, in {EXECUTIONS} more reruns"));
    let mut counts: HashMap<CaseIndex, Counts> = HashMap::default();
    for _ in 0..EXECUTIONS {
        if time_left.is_zero() || tests.is_told_to_stop() {
            break;
        }
        let Ok(results) = tests.run(Selection::Only(&selected), options(time_left)) else { break };
        time_left = time_left.saturating_sub(results.time);
        progress.rerun_digests.push(results.run.content());
        // What was stopped for lack of time has not failed.
        if time_left.is_zero() {
            break;
        }
        for pair in pair_up(&progress.run, &results.run, &tests.ids(), Case::was_retried) {
            let marks = pair.theirs.iter().map(|case| results.run.at(*case).1.mark());
            let Some(mark) = marks.max().filter(|mark| mark.is_execution()) else { continue };
            for case in pair.ours {
                let counts = counts.entry(case).or_default();
                counts.executions += 1;
                counts.failures += usize::from(mark >= Mark::Retried);
                counts.has_passed |= mark.is_pass();
            }
        }
    }
    for case in steady {
        let Some(Counts { executions, failures, has_passed }) = counts.remove(case) else {
            continue;
        };
        // One that never passes alone needs the other tests, and cannot be measured like this.
        let works_alone = has_passed || Tally::of(progress.run.at(*case).1).narrow_passes > 0;
        if failures >= FAILURES_OF_A_FLAKY_TEST && works_alone {
            let grounds = format!(
                "after at least {STEADY_PASSES} passes in a row, its first try failed in {failures} of {}",
                count(executions, "rerun")
            );
            let_stand(
                &mut progress.run,
                *case,
                Explanation::new(Finding::MadeFlaky, &grounds, true),
            );
        }
    }
}
