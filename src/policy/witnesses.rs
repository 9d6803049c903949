//! Which earlier runs show what tests there are.

use super::past::{Line, Past};
use crate::analysis::Snapshot;
use crate::identity::TestIdentity;
use crate::model::Code;

/// A run with a failure may have stopped early itself, so this many of them are asked.
const RED_WITNESSES: usize = 3;

/// The newest green run, and the newest red ones since. A red run on the judged commit would
/// have stopped at the same place, and is none.
pub fn witnesses<'a>(past: &'a Past, allowed: &[Code]) -> Vec<&'a Snapshot> {
    let line = past.evidence();
    let commit = past.history.runs.last().and_then(|judged| judged.info.commit.as_ref());
    let finished = line.in_code_order().rev().filter(|run| run.outline.is_finished(allowed));
    let red = finished.take_while(|run| run.outline.has_failure);
    let red = red.filter(|run| commit.is_none() || run.info.commit.as_ref() != commit);
    let chosen = red.take(RED_WITNESSES).chain(newest_green(line, allowed));
    chosen.flat_map(|run| attempts(line, run)).collect()
}

/// Whether a green run, of the target or of the change itself, did without a test that had run
/// before it, and the test has not come back there.
pub fn is_deleted(test: TestIdentity, past: &Past, allowed: &[Code]) -> bool {
    let has_it = |run: &Snapshot| run.mark_of(test).is_execution();
    let (target, own) = (past.evidence(), past.own());
    let is_gone = |line: Line| {
        let green = newest_green(line, allowed)?;
        let since = || line.runs.iter().skip_while(|run| !std::ptr::eq(*run, green));
        let before =
            target.runs.iter().chain(line.runs).filter(|run| run.info.time() <= green.info.time());
        Some(!attempts(line, green).chain(since()).any(has_it) && before.into_iter().any(has_it))
    };
    [target, own].into_iter().any(|line| is_gone(line) == Some(true))
}

fn newest_green<'a>(line: Line<'a>, allowed: &[Code]) -> Option<&'a Snapshot> {
    line.in_code_order().rfind(|run| run.outline.is_finished(allowed) && !run.outline.has_failure)
}

/// A run and the other attempts at its build. A later one may hold only the shards that failed.
fn attempts<'a>(line: Line<'a>, run: &'a Snapshot) -> impl Iterator<Item = &'a Snapshot> {
    let is_same_build = move |other: &&Snapshot| {
        run.info.run_id().is_some_and(|id| other.info.run_id() == Some(id))
    };
    line.runs.iter().filter(move |other| std::ptr::eq(*other, run) || is_same_build(other))
}
