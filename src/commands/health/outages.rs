//! Tests that failed together, as `health` lists them.

use foldhash::HashSet;

use crate::analysis::{BuildResult, MassFailure, add_seconds};
use crate::answer::{HealthOutage, HealthRun};
use crate::commands::next_step::{NextSteps, suspects};
use crate::commands::suite::Suite;
use crate::commands::view::round_to_thousandths;
use crate::text::Masked;

pub fn outage(
    failure: &MassFailure,
    runs: &[HealthRun],
    suite: &Suite,
    steps: NextSteps,
) -> HealthOutage {
    let MassFailure { runs: during, tests, is_over } = failure;
    let (since, members) = (&runs[during.start].run, HashSet::from_iter(tests));
    let is_member = |id| members.contains(&suite.aliases.newest(id));
    let cause = suite.setbacks[during.start].commonest_cause(is_member);
    let example = cause.as_ref().map(|cause| suite.aliases.newest(cause.example));
    let (message, message_count) =
        cause.and_then(|cause| cause.message.zip(Some(cause.tests))).unzip();
    let red = runs[during.clone()].iter().filter(|run| *is_over && run.result == BuildResult::Red);
    let has_commits = *is_over && failure.began_and_ended_with_commits(&suite.history);
    let last_pass = example.and_then(|test| {
        suite.history.runs[..during.start].iter().rposition(|run| run.mark(test).is_pass())
    });
    let example = example.map(|test| Masked::from(suite.ids.spelling(test)));
    let next_step = last_pass
        .and_then(|run| suspects(&runs[run].run, since))
        .or_else(|| steps.explain(example.as_ref()?));
    HealthOutage {
        tests: tests.len(),
        runs: during.len(),
        since: since.clone(),
        until: runs.get(during.end).filter(|_| *is_over).map(|after| after.run.clone()),
        example,
        message,
        message_count,
        seconds_lost: red.map(|run| run.seconds).fold(None, add_seconds).map(round_to_thousandths),
        next_step: next_step.filter(|_| has_commits || !is_over),
        began_and_ended_with_commits: has_commits,
    }
}
