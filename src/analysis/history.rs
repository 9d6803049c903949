//! Successive runs side by side: outages, proof from commits, and each test's row.

use foldhash::{HashMap, HashSet};

use super::cached::set_cached_aside;
use super::classify::{BREAKAGE, Classification, Method, Step, classify};
use super::median::median;
use super::outages::with_outages;
use super::overlap::mostly_repeat;
use super::row::Row;
use super::snapshot::{Snapshot, marks_of};
use crate::identity::{Origin, TestIdentity};
use crate::model::{Code, Finding, Mark, Problem, Scope, TestId};

pub struct History {
    /// Oldest first.
    pub runs: Vec<Snapshot>,
    pub outages: Vec<bool>,
    pub method: Method,
    /// For each run, the first run on the same commit, or else of the same hunt.
    commits: Vec<usize>,
    has_outage: bool,
    shared_ids: HashSet<TestId>,
    id_count: usize,
}

impl History {
    pub fn new(mut runs: Vec<Snapshot>, id_count: usize, method: Method) -> Self {
        set_cached_aside(&mut runs, id_count);
        let mut first_on = HashMap::default();
        let commits = runs.iter().enumerate().map(|(index, run)| {
            let code = run.info.commit.as_ref().or(run.info.hunt.as_ref());
            code.map_or(index, |code| *first_on.entry(code).or_insert(index))
        });
        let outages =
            if method.same_commit { vec![false; runs.len()] } else { outages(&runs, id_count) };
        Self {
            commits: commits.collect(),
            has_outage: outages.contains(&true),
            outages,
            shared_ids: runs.iter().flat_map(Snapshot::shared_ids).collect(),
            runs,
            method,
            id_count,
        }
    }

    /// The row of each id, by its number.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::new(self.runs.len()); self.id_count];
        for (run, snapshot) in self.runs.iter().enumerate() {
            snapshot.tests().for_each(|(id, mark)| rows[id.index()].add(run, mark));
        }
        rows
    }

    /// Whether different tests have this id in some run.
    pub fn is_shared(&self, id: TestId) -> bool {
        self.shared_ids.contains(&id)
    }

    /// That of a test as the newest run that holds its id has it.
    pub fn identity(&self, id: TestId, scope: &Scope) -> TestIdentity<'_> {
        let (newest, origin) =
            (self.runs.iter().rfind(|run| run.mark(id) != Mark::Absent), Origin::of(scope));
        let test =
            newest.map_or(TestIdentity::new(id, origin, &[]), |run| run.identity(id, origin));
        test.shared_elsewhere(self.is_shared(id))
    }

    /// Those of one of the tests that have this id.
    pub fn marks_in_scope(&self, id: TestId, scope: &Scope) -> Vec<Mark> {
        marks_of(self.identity(id, scope), &self.runs)
    }

    /// The worst of the tests that have this id, run by run.
    pub fn marks(&self, id: TestId) -> Vec<Mark> {
        self.runs.iter().map(|run| run.mark(id)).collect()
    }

    /// The executions among the marks of the first runs, outages aside, each with its run.
    pub fn steps(&self, marks: &[Mark]) -> (Vec<Step>, Vec<usize>) {
        self.steps_in(marks.iter().copied().enumerate(), marks.len())
    }

    /// `marks` come with their runs, and there are at most `most` of them.
    fn steps_in(
        &self,
        marks: impl Iterator<Item = (usize, Mark)> + Clone,
        most: usize,
    ) -> (Vec<Step>, Vec<usize>) {
        let mut passed_on = HashSet::default();
        if marks.clone().any(|(_, mark)| mark == Mark::Failed) {
            let passes = marks.clone().filter(|(_, mark)| mark.is_pass());
            passed_on.extend(passes.map(|(run, _)| self.commits[run]));
        }
        let steps = marks.filter(|(run, _)| !self.outages[*run]);
        let steps = steps.filter_map(|(run, mark)| match mark {
            Mark::Passed => Some((Step::Passed, run)),
            Mark::Retried => Some((Step::Retried, run)),
            Mark::Failed if passed_on.contains(&self.commits[run]) => {
                Some((Step::FailedOnPassingCommit, run))
            }
            Mark::Flaked => Some((Step::FailedOnPassingCommit, run)),
            Mark::Failed => Some((Step::Failed, run)),
            Mark::FailedForCause => Some((Step::FailedForCause, run)),
            Mark::Absent | Mark::Skipped | Mark::Cached => None,
        });
        let mut unzipped = (Vec::with_capacity(most), Vec::with_capacity(most));
        unzipped.extend(steps);
        // What stays red on one commit has broken since it passed there, as through a dependency.
        let steps: &mut Vec<Step> = &mut unzipped.0;
        let streak = steps.iter().rev().take_while(|step| step.ended_red()).count();
        if streak >= BREAKAGE && !self.method.same_commit {
            let streak = steps.iter_mut().rev().take(streak);
            streak
                .filter(|step| **step != Step::FailedForCause)
                .for_each(|step| *step = Step::Failed);
        }
        unzipped
    }

    /// The newest finding of the tests that have this id, unless they have passed at the first try since.
    pub fn finding(&self, id: TestId) -> Option<Finding> {
        let since = self.runs.iter().rev().take_while(|run| run.mark(id) != Mark::Passed);
        since.filter_map(|run| run.finding(id)).next()
    }

    pub fn classify(&self, marks: &[Mark]) -> Classification {
        let found = classify(&self.steps(marks).0, self.method);
        with_outages(found, marks.iter().copied().enumerate(), &self.runs, &self.outages)
    }

    pub fn classify_row(&self, row: &Row) -> Classification {
        let executions = row.count(Mark::is_execution);
        // Most tests have only ever passed.
        if row.count(|mark| mark == Mark::Passed) == executions && !self.has_outage {
            return classify(&vec![Step::Passed; executions], self.method);
        }
        let found = classify(&self.steps_in(row.held(), executions).0, self.method);
        with_outages(found, row.held(), &self.runs, &self.outages)
    }
}

/// How many of the newest executions in a row have a mark that is `wanted`.
pub fn in_a_row<'a>(
    marks: impl DoubleEndedIterator<Item = &'a Mark>,
    wanted: fn(Mark) -> bool,
) -> usize {
    marks.rev().filter(|mark| mark.is_execution()).take_while(|mark| wanted(**mark)).count()
}

/// Warns if these runs look like the shards of one.
pub fn unrelated(runs: &[Snapshot], id_count: usize) -> Option<Problem> {
    let builds = runs.iter().filter(|run| run.info.is_build());
    let held = builds.clone().filter(|run| run.tests().next().is_some());
    let tests = builds.map(|run| run.tests().map(|(id, _)| id));
    (held.count() > 1 && !mostly_repeat(tests, id_count)).then(|| {
        let message = "the runs mostly hold different tests, so they are probably parts of one \
                       run: put each run's reports in a directory of its own";
        Problem::new(Code::UnrelatedRuns, message)
    })
}

/// An outage is a run in which unusually many tests failed, and passed later. So the newest run
/// is never one, and a mass regression is not hidden.
fn outages(runs: &[Snapshot], id_count: usize) -> Vec<bool> {
    let mut passes_later = vec![false; id_count];
    let mut recoveries = vec![(0, 0.0); runs.len()];
    for (run, recovery) in runs.iter().zip(&mut recoveries).rev() {
        let (mut healed, mut executed) = (0_u32, 0_u32);
        for (id, mark) in run.tests() {
            executed += u32::from(mark.is_reached());
            healed += u32::from(mark.is_red() && passes_later[id.index()]);
            passes_later[id.index()] |= mark.is_pass();
        }
        *recovery = (healed, f64::from(healed) / f64::from(executed.max(1)));
    }
    let mut shares: Vec<f64> = recoveries.iter().map(|(_, share)| *share).collect();
    let usual = median(&mut shares).unwrap_or(0.0);
    let is_outage = |(healed, share)| healed >= 5 && share >= 0.1 && share >= 3.0 * usual;
    recoveries.into_iter().map(is_outage).collect()
}
