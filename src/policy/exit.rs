//! What the test runner's own exit code says. Some failures leave no trace in any report.

use super::asked::Policy;
use super::evidence::Evidence;
use super::rules::{MAX_MISSING, MIN_TESTS};
use crate::analysis::{History, Snapshot};
use crate::model::{Code, Decision, Mark, Problem, TestId};

/// For a gate that would pass: a runner that failed may have stopped before the end.
pub fn unverified(
    policy: &Policy,
    evidence: &Evidence,
    missing: &[TestId],
    is_present: &[bool],
) -> Option<Problem> {
    let code = evidence.run.info.exit_codes.iter().find(|code| **code != 0)?;
    if evidence.run.info.recorded.as_ref().is_some_and(|r| r.decision == Some(Decision::Pass)) {
        // The gate that recorded it has asked already.
        return None;
    }
    let limits = &policy.limits;
    let by_rule = limits.get(&MIN_TESTS).is_some_and(|least| least.number() > 0.0)
        || limits.get(&MAX_MISSING).is_some();
    let by_comparison = match (evidence.baseline, evidence.history) {
        (Some(_), _) => missing.is_empty(),
        (None, Some(history)) => {
            let tests = witnesses(history).flat_map(Snapshot::tests);
            let mut tests = tests.filter(|(_, mark)| mark.is_execution()).peekable();
            tests.peek().is_some() && tests.all(|(id, _)| is_present[id.index()])
        }
        (None, None) => false,
    };
    (!by_rule && !by_comparison).then(|| {
        let message = format!(
            "the runner exited with {code}, and nothing shows that it got to the end: \
             give --min-tests, or a --baseline or --history whose tests all ran"
        );
        Problem::new(Code::UnverifiedExit, message)
    })
}

/// The earlier runs that show which tests there are. A red one may have stopped early itself, so
/// the newest green one joins the newest three, and another try at the same commit is none.
fn witnesses(history: &History) -> impl Iterator<Item = &Snapshot> {
    let is_green = |run: &&Snapshot| run.tests().all(|(_, mark)| mark != Mark::Failed);
    let mut newest_first = history.runs.iter().rev();
    let commit = newest_first.next().and_then(|judged| judged.info.commit.as_ref());
    let earlier = newest_first
        .filter(move |run| commit.is_none() || run.info.commit.as_ref() != commit || is_green(run));
    earlier.clone().take(3).chain(earlier.filter(is_green).take(1))
}
