//! A build whose later attempts ran only some of its shards again.

use foldhash::HashSet;

use super::run_like::RunLike;
use crate::identity::{Pair, pair_up};
use crate::model::{CaseIndex, Ids, Run};

/// What one shard recorded in one attempt, less the tests that later attempts executed again.
struct Part {
    run: Run,
    /// It executed a test.
    had_tests: bool,
    /// How many parts its attempt had.
    siblings: usize,
}

/// Makes one run of all `parts` of one build, in which each test's latest execution stands.
///
/// An earlier part's problems lapse when its tests were all executed again. A part without tests
/// could be any shard, so it lapses only when a later attempt has as many parts.
pub fn latest_executions(mut parts: Vec<Run>, ids: &Ids) -> Run {
    let attempt = |run: &Run| run.info.attempt();
    parts.sort_by_key(attempt);
    let mut kept: Vec<Part> = Vec::new();
    let mut newest = None;
    while let Some(number) = parts.first().map(attempt) {
        let runs: Vec<Run> = parts.extract_if(.., |run| attempt(run) == number).collect();
        let siblings = runs.len();
        let part = |run: Run| {
            let had_tests = run.cases().any(|case| case.mark().is_execution());
            Part { run, had_tests, siblings }
        };
        let mut later: Vec<Part> = runs.into_iter().map(part).collect();
        if !kept.is_empty() {
            supersede(&mut kept, &mut later, ids);
        }
        kept.retain(|old| {
            if old.had_tests { old.run.cases().next().is_some() } else { old.siblings > siblings }
        });
        newest = later.iter().filter_map(|part| part.run.info.time()).min();
        kept.splice(..0, later);
    }
    let mut whole = Run::join(kept.into_iter().map(|part| part.run)).unwrap_or_default();
    if let Some(recorded) = &mut whole.info.recorded {
        recorded.ordered = newest;
    }
    whole
}

/// Removes the `earlier` cases that `later` executed again, and the `later` skips that would
/// stand beside an execution.
fn supersede(earlier: &mut [Part], later: &mut [Part], ids: &Ids) {
    let [before, after] = [&*earlier, &*later]
        .map(|parts| Run::join(parts.iter().map(|part| part.run.clone())).unwrap_or_default());
    // The attempt of each of the earlier reports.
    let attempts: Vec<_> = earlier
        .iter()
        .flat_map(|part| std::iter::repeat_n(part.run.info.attempt(), part.run.reports.len()))
        .collect();
    let mut outdated: HashSet<CaseIndex> = HashSet::default();
    let mut needless: HashSet<CaseIndex> = HashSet::default();
    for Pair { ours, theirs } in pair_up(&before, &after, ids, |_| true) {
        let split = |run: &Run, cases: &[CaseIndex]| -> (Vec<CaseIndex>, Vec<CaseIndex>) {
            cases.iter().partition(|case| run.at(**case).1.mark().is_execution())
        };
        let ((executed, skipped), (again, skipped_again)) =
            (split(&before, &ours), split(&after, &theirs));
        // A skip beside the pass may be that of the very case that failed.
        let again = if skipped_again.len() > skipped.len() { &[][..] } else { &again[..] };
        let source = |run: &Run, case: &CaseIndex| run.at(*case).0.source.clone();
        let times = |cases: &[CaseIndex], attempt| {
            cases.iter().filter(|case| attempts[case.report] == attempt).count()
        };
        let legs =
            executed.iter().map(|case| times(&executed, attempts[case.report])).max().unwrap_or(0);
        // If only some of the legs that share a test ran again, only their reports' names can tell which.
        let is_replaced = |case: &&CaseIndex| {
            let name = source(&before, case);
            let count = |run, cases: &[CaseIndex]| {
                cases.iter().filter(|case| source(run, case) == name).count()
            };
            again.len() >= legs || count(&after, again) >= count(&before, &executed)
        };
        let (replaced, left): (Vec<CaseIndex>, Vec<CaseIndex>) =
            executed.iter().partition(is_replaced);
        if !left.is_empty() {
            needless.extend(&skipped_again);
        }
        outdated.extend(replaced);
        outdated.extend(skipped.into_iter().take(theirs.len()));
    }
    remove(earlier, &outdated);
    remove(later, &needless);
}

/// `cases` are indexes into the parts as one run.
fn remove(parts: &mut [Part], cases: &HashSet<CaseIndex>) {
    let mut first_report = 0;
    for Part { run, .. } in parts {
        let held_tests: Vec<bool> =
            run.reports.iter().map(|report| !report.cases.is_empty()).collect();
        run.retain(|case| {
            !cases.contains(&CaseIndex { report: first_report + case.report, ..case })
        });
        first_report += held_tests.len();
        // A report that is emptied here must not look like one that a dead runner left.
        let mut held_tests = held_tests.into_iter();
        for emptied in run
            .reports
            .extract_if(.., |report| held_tests.next() == Some(true) && report.cases.is_empty())
        {
            run.problems.extend(
                emptied.problems.into_iter().map(|problem| problem.in_report(&emptied.source)),
            );
        }
    }
}
