//! Tests that failed together, which is one thing to look into and not one for each of them.

use std::cmp::Reverse;
use std::ops::Range;

use super::Step;
use super::classify::Class;
use super::course::onset;
use super::groups::group_by;
use super::history::History;
use super::outages::breaking_commits;
use super::snapshot::Snapshot;
use crate::model::{Mark, TestId};

/// As for an outage, they are at least this many, and a tenth of the run's tests.
const FEWEST_TESTS: usize = 5;
/// This many are no coincidence, however large the suite is.
const ENOUGH_TESTS: usize = 20;

pub struct MassFailure {
    pub runs: Range<usize>,
    pub tests: Vec<TestId>,
    /// If so, its runs are outages. Until then, nothing tells an outage from a regression.
    pub is_over: bool,
}

impl MassFailure {
    pub fn began_and_ended_with_commits(&self, history: &History) -> bool {
        let others = (0..history.runs.len()).filter(|run| !history.outages[*run]);
        self.runs.start > 0
            && breaking_commits(self.runs.clone(), self.runs.end, others, &history.runs).is_some()
    }
}

/// Those that go on, and then those that are over, each newest first. `tests` must hold all that break
/// the build now.
pub fn mass_failures<'a>(
    history: &History,
    tests: impl Iterator<Item = (TestId, &'a [Mark], Class)>,
) -> Vec<MassFailure> {
    let mut all = ongoing(history, tests);
    all.extend(outages(history));
    all.sort_by_key(|failure| (failure.is_over, Reverse(failure.runs.start)));
    all
}

/// The `runs` up to the newest that has tests. A build that did not compile says nothing of any test.
pub fn up_to_newest_tests(runs: &[Snapshot]) -> &[Snapshot] {
    let newest = runs.iter().rposition(|run| run.reached().next().is_some());
    &runs[..newest.map_or(0, |newest| newest + 1)]
}

fn ongoing<'a>(
    history: &History,
    tests: impl Iterator<Item = (TestId, &'a [Mark], Class)>,
) -> Vec<MassFailure> {
    let end = up_to_newest_tests(&history.runs).len();
    let tests = tests.filter(|_| !history.method.same_commit);
    let onsets = tests.filter_map(|(id, marks, class)| {
        let (steps, runs) = history.steps(marks);
        // On a commit that has passed, an outage makes each test look flaky until it is over.
        let streak = steps.iter().rposition(|step| !step.ended_red()).map_or(0, |pass| pass + 1);
        let has_flaked = steps[..streak].iter().any(|step| *step != Step::Passed);
        let first = match class {
            Class::Flaky => Some(streak).filter(|_| !has_flaked),
            _ => onset(&steps, class),
        };
        let first = first.filter(|_| streak < steps.len())?;
        // Tests that have been red since before the history need not have broken together.
        (first > 0 || runs[first] + 1 == end).then_some((runs[first], id))
    });
    let groups = group_by(onsets, |(run, _)| *run).into_iter().filter(|tests| {
        let reached = || history.runs[tests[0].0].reached().count();
        tests.len() >= ENOUGH_TESTS || tests.len() >= FEWEST_TESTS && tests.len() * 10 >= reached()
    });
    let failure = |tests: Vec<(usize, TestId)>| MassFailure {
        runs: tests[0].0..end,
        tests: tests.into_iter().map(|(_, id)| id).collect(),
        is_over: false,
    };
    groups.map(failure).collect()
}

/// Outages in a row are one.
fn outages(history: &History) -> impl Iterator<Item = MassFailure> {
    let mut end = 0;
    history.outages.chunk_by(|a, b| a == b).filter_map(move |stretch| {
        let runs = end..end + stretch.len();
        end = runs.end;
        stretch[0].then(|| {
            let was_red =
                |id| history.runs[..runs.start].last().is_some_and(|run| run.mark(id).is_red());
            let marks = history.runs[runs.clone()].iter().flat_map(|run| run.tests());
            let failed = marks.filter(|(id, mark)| mark.is_red() && !was_red(*id));
            let mut tests: Vec<_> = failed.map(|(id, _)| id).collect();
            tests.sort_unstable();
            tests.dedup();
            MassFailure { runs, tests, is_over: true }
        })
    })
}
