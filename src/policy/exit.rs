//! What the test runner's own exit code says. Some failures leave no trace in any report.

use super::asked::Policy;
use super::evidence::Evidence;
use super::rules::{MAX_MISSING, MIN_TESTS};
use crate::analysis::{History, Snapshot};
use crate::model::{Code, Mark, Problem, TestId};
use crate::text::count;

pub fn problems(evidence: &Evidence) -> Vec<Problem> {
    let mut problems = Vec::new();
    // A crash on Windows is a negative number, which some shells show unsigned.
    let is_signal = |code: &&i64| matches!(**code, ..0 | 129..=159 | 0x8000_0000..);
    if let Some(code) = evidence.exit_codes.iter().find(is_signal) {
        let message = format!("the runner was killed by a signal or crashed (exit code {code})");
        problems.push(Problem::new(Code::Interrupted, message));
    }
    let failed = evidence.exit_codes.iter().filter(|code| **code != 0).count();
    let red_reports = evidence.red_reports;
    let finding = match failure(evidence) {
        Some(code) if red_reports == 0 => {
            format!("the runner exited with {code}, but no test failed")
        }
        // One shard's failure must not stand for another's exit code.
        _ if failed > red_reports + evidence.red_reruns => {
            format!(
                "{} failed, but tests failed in only {}",
                count(failed, "runner"),
                count(red_reports, "report")
            )
        }
        _ => return problems,
    };
    let advice = "look in the log for a load error, a hook or a coverage threshold";
    problems.push(Problem::new(Code::RunnerFailed, format!("{finding}: {advice}")));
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

fn failure(evidence: &Evidence) -> Option<i64> {
    evidence.exit_codes.iter().copied().find(|code| *code != 0)
}
