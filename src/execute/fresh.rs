//! Telling the reports that an attempt wrote from those that were there before it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};

use super::interface::Error;
use crate::identity::{Pair, pair_up};
use crate::input::{self, Depth, File, Found, Group, Reader, Workspace};
use crate::model::{Case, Code, Ids, Level, Problem, Run};

/// The time and size of each report before an attempt.
pub struct Stamps(HashMap<PathBuf, (SystemTime, u64)>);

impl Stamps {
    fn is_unchanged(&self, file: &File) -> bool {
        self.0.get(&file.real).copied() == stamp(file)
    }
}

pub struct ReportFiles<'a> {
    pub reader: &'a Reader<'a>,
    pub workspace: Workspace,
    /// Those that any attempt wrote.
    pub written: HashSet<PathBuf>,
    /// Older ones that are known to hide no failure.
    harmless: HashSet<PathBuf>,
}

impl<'a> ReportFiles<'a> {
    pub fn new(reader: &'a Reader<'a>, workspace: Workspace) -> Self {
        Self { reader, workspace, written: HashSet::default(), harmless: HashSet::default() }
    }

    pub fn stamps(&self, paths: &[PathBuf]) -> Result<Stamps, Error> {
        let found =
            self.find(paths).map_err(|error| Error::new(error.to_string(), error.advice()))?;
        let stamps: HashMap<_, _> =
            found.files().filter_map(|file| Some((file.real.clone(), stamp(file)?))).collect();
        // File times come in steps, and a file that is written again within one would look the same.
        let waits =
            stamps.values().filter_map(|(time, _)| step(*time).checked_sub(time.elapsed().ok()?));
        waits.max().into_iter().for_each(std::thread::sleep);
        Ok(Stamps(stamps))
    }

    /// Whether no report at `path` has been written since.
    pub fn lacks(&self, path: &PathBuf, before: &Stamps) -> bool {
        self.fresh(std::slice::from_ref(path), before)
            .is_ok_and(|found| found.files().next().is_none())
    }

    /// The reports that have been written since, if any were.
    pub fn read_fresh(
        &mut self,
        paths: &[PathBuf],
        before: &Stamps,
    ) -> Result<Option<Run>, input::Error> {
        let found = self.fresh(paths, before)?;
        if found.files().next().is_none() {
            return Ok(None);
        }
        self.written.extend(found.real_paths());
        let is_report = |run: Run| {
            if run.reports.is_empty() { Err(input::Error::no_report(&run)) } else { Ok(run) }
        };
        self.reader.read(&found.into_one_run(paths).groups, is_report).pop().transpose()
    }

    /// A problem for each report at `paths` that was not written again, and shows a failure of which
    /// the `attempt` knows nothing. A build tool may have skipped its task as up to date.
    pub fn stale(&mut self, paths: &[PathBuf], before: &Stamps, attempt: &Run) -> Vec<Problem> {
        // Paths that cannot be listed are a missing report already.
        let found = self.find(paths).unwrap_or_default();
        let is_settled =
            |file: &File| self.written.contains(&file.real) || self.harmless.contains(&file.real);
        let is_old = |file: &&File| before.is_unchanged(file) && !is_settled(file);
        let files: Vec<&File> = found.files().filter(is_old).collect();
        let alone =
            |file: File| Group { source: file.name(), files: vec![file], directories: Vec::new() };
        let groups: Vec<_> = files.iter().copied().cloned().map(alone).collect();
        let red_runs = self.reader.read(&groups, |run| Ok(Some(run).filter(shows_a_failure)));
        let mut problems = Vec::new();
        for (file, old) in files.into_iter().zip(red_runs) {
            // No task that is up to date has left a damaged report.
            if old.ok().flatten().is_some_and(|old| !holds(attempt, &old, &self.reader.ids())) {
                let message = "it shows a failure, and the command did not write it again: if its task \
                               was skipped as up to date, make it run; if the report is obsolete, remove it";
                problems.push(Problem::new(Code::StaleReport, message).in_report(&file.name()));
            } else {
                self.harmless.insert(file.real.clone());
            }
        }
        problems
    }

    /// The reports that have been written since, and the directories beside them that still hold none.
    fn fresh(&self, paths: &[PathBuf], before: &Stamps) -> Result<Found, input::Error> {
        let mut found = self.find(paths)?;
        found.matches.retain_mut(|matched| {
            let files = matched.files.len();
            matched.files.retain(|file| !before.is_unchanged(file));
            // One with an older report, as of a task that is up to date, is no dead shard's.
            matched.is_directory &= matched.files.len() == files;
            matched.is_directory || !matched.files.is_empty()
        });
        Ok(found)
    }

    /// A history folder among the paths is no report of this command.
    fn find(&self, paths: &[PathBuf]) -> Result<Found, input::Error> {
        if paths.is_empty() {
            return Ok(Found::default());
        }
        let mut found = input::find(&self.workspace, paths, Depth::FolderOnly, true)?;
        found.matches.retain(|matched| matched.recordings.is_empty());
        Ok(found)
    }
}

fn shows_a_failure(run: &Run) -> bool {
    let fails = |problem: &Problem| problem.level == Level::Deny && !problem.yields_to_exit_code;
    run.reports.iter().any(|report| report.is_red() || report.problems.iter().any(fails))
}

/// Whether `attempt` executed the tests that failed in `old`, or all its tests if it failed outside them.
fn holds(attempt: &Run, old: &Run, ids: &Ids) -> bool {
    let has_failed_test = old.cases().any(Case::is_red);
    let is_wanted = |case: &Case| case.is_red() || !has_failed_test && case.mark().is_execution();
    let is_held = |Pair { ours, theirs }: &Pair| {
        theirs.iter().any(|case| attempt.at(*case).1.mark().is_execution())
            || !ours.iter().any(|case| is_wanted(old.at(*case).1))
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
