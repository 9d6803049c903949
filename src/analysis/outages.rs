//! What is said of a test that was executed in an outage. `docs/flakiness.md` gives the method.

use foldhash::HashSet;

use super::classify::{Class, Classification};
use super::row::Row;
use super::snapshot::Snapshot;
use crate::model::Mark;
use crate::text::count;

/// A test's counts, as every command gives them. Like its class, they leave out the outages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counts {
    pub executions: usize,
    pub failures: usize,
    pub retries: usize,
}

impl Counts {
    /// `outages` has an entry for each run.
    pub fn of(row: &Row, outages: &[bool]) -> Self {
        let has_outage = outages.contains(&true);
        let times = |wanted: fn(Mark) -> bool| match has_outage {
            true => row.held().filter(|(run, mark)| !outages[*run] && wanted(*mark)).count(),
            false => row.count(wanted),
        };
        Self {
            executions: times(Mark::is_execution),
            failures: times(Mark::is_red),
            retries: times(|mark| mark == Mark::Retried),
        }
    }
}

/// Completes what was `found` without the outages. `marks` come with their runs.
pub fn with_outages(
    found: Classification,
    marks: impl Iterator<Item = (usize, Mark)> + Clone,
    runs: &[Snapshot],
    outages: &[bool],
) -> Classification {
    let executions = marks.filter(|(_, mark)| mark.is_execution());
    let set_aside = executions.clone().filter(|(run, _)| outages[*run]);
    let failed = set_aside.clone().filter(|(_, mark)| *mark != Mark::Passed).count();
    if found.class == Class::Stable && failed > 0 {
        return failed_only_in_outages(&Vec::from_iter(executions), failed, runs);
    }
    match set_aside.count() {
        0 => found,
        set_aside => {
            let (rest, set_aside) =
                (found.reason.trim_end_matches('.'), count(set_aside, "outage run"));
            Classification { reason: format!("{rest}, with {set_aside} set aside."), ..found }
        }
    }
}

fn failed_only_in_outages(
    executions: &[(usize, Mark)],
    failed: usize,
    runs: &[Snapshot],
) -> Classification {
    let passes = executions.iter().filter(|(_, mark)| mark.is_pass()).map(|(run, _)| *run);
    let stretches = Vec::from_iter(executions.chunk_by(|a, b| a.1.is_red() == b.1.is_red()));
    let breakage =
        stretches.windows(3).rev().filter(|three| three[1][0].1.is_red()).find_map(|three| {
            let failures = three[1].iter().map(|(run, _)| *run);
            breaking_commits(failures, three[2][0].0, passes.clone(), runs)
        });
    match breakage {
        Some([broke, mended]) => Classification {
            class: Class::Recovered,
            reason: format!(
                "Failed with many other tests from commit {broke:.8} until commit {mended:.8}."
            ),
        },
        None => Classification {
            class: Class::Stable,
            reason: format!(
                "Failed only in {}, and passed in its other {}.",
                count(failed, "outage run"),
                count(executions.len() - failed, "run")
            ),
        },
    }
}

/// The commits at which some `failures` began, and at which they `ended`. `None` unless their commits
/// are known and had none of the `passes`: only then may a change have caused them.
pub fn breaking_commits(
    failures: impl Iterator<Item = usize>,
    ended: usize,
    passes: impl Iterator<Item = usize>,
    runs: &[Snapshot],
) -> Option<[&str; 2]> {
    let commit = |run: usize| runs.get(run)?.info.commit.as_deref();
    let failing: Vec<&str> = failures.map(commit).collect::<Option<_>>()?;
    let commits = [*failing.first()?, commit(ended)?];
    let failing = HashSet::from_iter(failing);
    passes.filter_map(commit).all(|commit| !failing.contains(commit)).then_some(commits)
}
