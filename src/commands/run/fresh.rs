//! Telling the reports that an attempt wrote from those that were there before it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};

use crate::assemble::{Pair, pair_up};
use crate::commands::Error;
use crate::commands::load::Loader;
use crate::input::{Depth, File, Found, Group};
use crate::model::{Case, Code, Ids, Level, Problem, Run};

/// The time and size of each report before the attempt.
pub struct Before(HashMap<PathBuf, (SystemTime, u64)>);

impl Before {
    pub fn look(paths: &[PathBuf], loader: &Loader) -> Result<Self, Error> {
        let found = loader.find(paths, Depth::FolderOnly, true)?;
        let stamps: HashMap<_, _> =
            found.files().filter_map(|file| Some((file.real.clone(), stamp(file)?))).collect();
        // File times come in steps, and a file that is written again within one would look the same.
        let wait = stamps
            .values()
            .filter_map(|(time, _)| step(*time).checked_sub(time.elapsed().ok()?))
            .max();
        wait.into_iter().for_each(std::thread::sleep);
        Ok(Self(stamps))
    }

    /// The reports at `paths` that have been written since, and the directories beside them that
    /// still hold none.
    pub fn fresh(&self, paths: &[PathBuf], loader: &Loader) -> Result<Found, Error> {
        let mut found = loader.find(paths, Depth::FolderOnly, true)?;
        found.matches.retain_mut(|matched| {
            let files = matched.files.len();
            matched.files.retain(|file| !file.is_recording() && !self.is_unchanged(file));
            // One with an older report, as of a task that is up to date, is no dead shard's.
            matched.is_directory &= matched.files.len() == files;
            matched.is_directory || !matched.files.is_empty()
        });
        if found.files().next().is_none() {
            found.matches.clear();
        }
        Ok(found)
    }

    /// A problem for each report at `paths` that was not written again, and shows a failure of which
    /// the `attempt` knows nothing. A build tool may have skipped its task as up to date.
    ///
    /// The reports in `settled` are passed over, and those that hide nothing are added to it.
    pub fn stale_reports(
        &self,
        paths: &[PathBuf],
        attempt: &Run,
        settled: &mut HashSet<PathBuf>,
        loader: &Loader,
    ) -> Vec<Problem> {
        // Paths that cannot be listed are a missing report already.
        let found = loader.find(paths, Depth::FolderOnly, true).unwrap_or_default();
        let is_old = |file: &&File| {
            !file.is_recording() && self.is_unchanged(file) && !settled.contains(&file.real)
        };
        let files: Vec<&File> = found.files().filter(is_old).collect();
        let alone =
            |file: File| Group { source: file.name(), files: vec![file], directories: Vec::new() };
        let groups: Vec<_> = files.iter().copied().cloned().map(alone).collect();
        let red_runs = loader.reader.read(&groups, |run| Ok(Some(run).filter(shows_a_failure)));
        let mut problems = Vec::new();
        for (file, old) in files.into_iter().zip(red_runs) {
            // No task that is up to date has left a damaged report.
            if old.ok().flatten().is_some_and(|old| !holds(attempt, &old, &loader.reader.ids())) {
                let message = "it shows a failure, and the command did not write it again: if its task \
                               was skipped as up to date, make it run; if the report is obsolete, remove it";
                problems.push(Problem::new(Code::StaleReport, message).in_report(&file.name()));
            } else {
                settled.insert(file.real.clone());
            }
        }
        problems
    }

    fn is_unchanged(&self, file: &File) -> bool {
        self.0.get(&file.real).copied() == stamp(file)
    }
}

fn shows_a_failure(run: &Run) -> bool {
    let fails = |problem: &Problem| problem.level == Level::Deny && !problem.yields_to_exit_code;
    run.reports.iter().any(|report| report.is_red() || report.problems.iter().any(fails))
}

/// Whether `attempt` has the tests that failed in `old`, or all its tests if it failed outside them.
fn holds(attempt: &Run, old: &Run, ids: &Ids) -> bool {
    let has_failed_test = old.cases().any(Case::is_red);
    let is_wanted = |case: &Case| case.is_red() || !has_failed_test;
    let is_held = |Pair { ours, theirs }: &Pair| {
        !theirs.is_empty() || !ours.iter().any(|case| is_wanted(old.at(*case).1))
    };
    old.cases().next().is_some() && pair_up(old, attempt, ids, is_wanted).iter().all(is_held)
}

fn stamp(file: &File) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(&file.real).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// A time in whole seconds is probably from a file system that keeps no finer ones.
fn step(time: SystemTime) -> Duration {
    let is_coarse =
        time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
    Duration::from_millis(if is_coarse { 2000 } else { 20 })
}
