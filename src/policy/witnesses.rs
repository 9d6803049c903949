//! Which earlier runs show what tests there are.

use super::past::Past;
use crate::analysis::Snapshot;
use crate::identity::TestIdentity;
use crate::model::{Code, CodeAge};

/// A run with a failure may have stopped early itself, so this many of them are asked.
const RED_WITNESSES: usize = 3;

/// The newest green run, and the newest red ones since. A red run on the judged commit would
/// have stopped at the same place, and is none.
pub fn witnesses<'a>(past: &'a Past, allowed: &[Code]) -> Vec<&'a Snapshot> {
    let runs = past.evidence();
    let commit = past.history.runs.last().and_then(|judged| judged.info.commit.as_ref());
    let finished = in_code_order(runs).rev().filter(|run| run.outline.is_finished(allowed));
    let red = finished.take_while(|run| run.outline.has_failure);
    let red = red.filter(|run| commit.is_none() || run.info.commit.as_ref() != commit);
    let chosen = red.take(RED_WITNESSES).chain(newest_green(runs, allowed));
    chosen.flat_map(|run| attempts(runs, run)).collect()
}

/// Whether a green run, of the target or of the change itself, did without a test that had run
/// before it, and the test has not come back there.
pub fn is_deleted(test: TestIdentity, judged: &Snapshot, past: &Past, allowed: &[Code]) -> bool {
    // A green run that has the id elsewhere may be another browser's job. It shows that the test was
    // moved only if the judged run has the id too, and no other test ever did.
    let may_be_moved = judged.mark(test.id).is_reached() && !past.history.is_shared(test.id);
    let has_it = |run: &Snapshot| {
        if may_be_moved { run.mark_of(test) } else { run.mark(test.id) }.is_reached()
    };
    let (target, own) = (past.evidence(), &past.own_branch[..]);
    let is_gone = |runs: &[Snapshot]| {
        let green = newest_green(runs, allowed)?;
        let since = || runs.iter().skip_while(|run| !std::ptr::eq(*run, green));
        let before = target.iter().chain(runs).filter(|run| run.info.time() <= green.info.time());
        Some(!attempts(runs, green).chain(since()).any(has_it) && before.into_iter().any(has_it))
    };
    [target, own].into_iter().any(|runs| is_gone(runs) == Some(true))
}

fn newest_green<'a>(runs: &'a [Snapshot], allowed: &[Code]) -> Option<&'a Snapshot> {
    in_code_order(runs).rfind(|run| run.outline.is_green(allowed))
}

fn in_code_order(runs: &[Snapshot]) -> impl DoubleEndedIterator<Item = &Snapshot> {
    runs.iter().filter(|run| run.code_age == CodeAge::InOrder && run.info.is_build())
}

/// A run and the other attempts at its build. A later one may hold only the shards that failed.
fn attempts<'a>(runs: &'a [Snapshot], run: &'a Snapshot) -> impl Iterator<Item = &'a Snapshot> {
    runs.iter()
        .filter(move |other| std::ptr::eq(*other, run) || other.info.is_same_build(&run.info))
}
