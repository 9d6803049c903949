//! What the test runner's own exit code says. Some failures leave no trace in any report.

use super::{Evidence, Policy};
use crate::model::{Code, Problem, TestId};

pub fn problems(evidence: &Evidence) -> Vec<Problem> {
    let mut problems = Vec::new();
    let is_signal = |code: &&i64| **code < 0 || (129..=159).contains(*code);
    if let Some(code) = evidence.exit_codes.iter().find(is_signal) {
        let message = format!("the runner was killed by a signal (exit code {code})");
        problems.push(Problem::new(Code::Interrupted, message));
    }
    if let Some(code) = failure(evidence).filter(|_| !evidence.was_red) {
        let message = format!(
            "the runner exited with {code}, but no test failed: \
             look in its log for a load error, a hook or a coverage threshold"
        );
        problems.push(Problem::new(Code::RunnerFailed, message));
    }
    problems
}

/// For a gate that would pass: a runner that failed may have stopped before the end.
pub fn unverified(
    policy: &Policy,
    evidence: &Evidence,
    missing: &[TestId],
    is_present: &[bool],
) -> Option<Problem> {
    let code = failure(evidence)?;
    let limits = &policy.limits;
    let by_rule = limits.min_tests.is_some_and(|least| least > 0) || limits.max_missing.is_some();
    let by_comparison = match (evidence.baseline, evidence.history) {
        (Some(_), _) => missing.is_empty(),
        (None, Some(history)) => {
            let newest = history.runs.iter().rev().skip(1).take(3);
            let tests = newest.flat_map(|run| run.tests()).filter(|(_, mark)| mark.is_execution());
            let mut tests = tests.peekable();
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

fn failure(evidence: &Evidence) -> Option<i64> {
    evidence.exit_codes.iter().copied().find(|code| *code != 0)
}
