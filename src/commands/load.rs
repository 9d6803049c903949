//! The two ways to read paths: as one run, and as a history.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;

use super::{Context, Error};
use crate::assemble::{self, Order, Reach, Rerun, RunLike};
use crate::input::{self, Depth, File, Found, Group, Reader, expand};
use crate::model::{Code, Problem, Run, RunInfo};
use crate::text::some_of;

pub struct Loader<'a> {
    context: &'a Context<'a>,
    pub reader: Reader<'a>,
    /// Only recordings of this variant are seen.
    pub variant: Option<&'a str>,
}

/// The runs of a history that could be read.
pub struct SuccessiveRuns<T> {
    /// Oldest first.
    pub runs: Vec<T>,
    pub order: Order,
    pub problems: Vec<Problem>,
    /// Why the first of the others could not.
    pub first_error: Option<input::Error>,
}

/// A recorded run whose tests were not read, and the files that hold its parts.
pub struct Listed {
    pub info: RunInfo,
    pub files: Vec<File>,
}

impl RunLike for Listed {
    fn info(&self) -> &RunInfo {
        &self.info
    }

    fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.info
    }

    fn merge(&mut self, other: Self) {
        self.files.extend(other.files);
    }
}

impl<'a> Loader<'a> {
    pub fn new(
        context: &'a Context,
        repeats: Option<assemble::Repeats>,
        variant: Option<&'a str>,
    ) -> Self {
        Self { context, reader: Reader::new(context.watch, repeats), variant: non_empty(variant) }
    }

    /// The files of `paths`. With `may_lack`, a path that matches nothing is no error.
    pub fn find(&self, paths: &[PathBuf], depth: Depth, may_lack: bool) -> Result<Found, Error> {
        if paths.is_empty() {
            return Err(Error::request(
                "no path was given",
                "Name a report, a directory or a glob.",
            ));
        }
        let mut found = Found::default();
        for path in paths {
            match expand(&self.context.workspace, path, depth, &mut found) {
                Err(input::Error::NoMatch { .. }) if may_lack => {}
                result => result?,
            }
        }
        Ok(found.without_repeats())
    }

    /// All that was `found` at `paths`, as one run.
    pub fn one_run(&self, found: Found, paths: &[PathBuf]) -> Result<Run, Error> {
        self.builds(found, paths).map(merge)
    }

    /// The same, with the recordings of each build still a run of their own.
    pub fn builds(&self, found: Found, paths: &[PathBuf]) -> Result<Vec<Run>, Error> {
        let builds = assemble::by_build(self.parts(&found.into_one_run(paths))?).into_iter();
        Ok(builds.map(|parts| assemble::latest_executions(parts, &self.reader.ids())).collect())
    }

    /// A run for each path, in order. A file in `used` is left out: no pass may count twice.
    pub fn reruns(
        &self,
        paths: &[PathBuf],
        used: &mut HashSet<PathBuf>,
    ) -> Result<Vec<Rerun>, Error> {
        let rerun = |paths: &[PathBuf]| {
            let mut groups = self.find(paths, Depth::FolderOnly, false)?.into_one_run(paths);
            leave_out(&mut groups, used);
            let runs = self.all(&groups)?;
            let commits = runs.iter().filter_map(|run| run.info.commit.clone()).collect();
            Ok(Rerun { run: merge(runs), commits, reach: Reach::Unknown })
        };
        paths.chunks(1).map(rerun).collect()
    }

    /// Reads every group, all of which must be sound, and one of which must be a report.
    pub fn all(&self, groups: &[Group]) -> Result<Vec<Run>, Error> {
        Ok(assemble::join_parts(self.parts(groups)?))
    }

    /// The same, with the recorded parts of a run still apart.
    pub fn parts(&self, groups: &[Group]) -> Result<Vec<Run>, Error> {
        let runs: Vec<Run> = self.reader.read(groups, Ok).into_iter().collect::<Result<_, _>>()?;
        let runs = self.of_variant(runs, true)?;
        // A history folder beside them must not stand in for reports that were never written.
        let unrecorded = || runs.iter().filter(|run| run.info.recorded.is_none());
        match unrecorded().next() {
            Some(first) if unrecorded().all(|run| run.reports.is_empty()) => {
                Err(input::Error::no_report(first).into())
            }
            _ => Ok(runs),
        }
    }

    /// Reads only the headers of these recordings.
    pub fn list(&self, files: &[File]) -> Vec<Result<Listed, input::Error>> {
        let headers = self.reader.headers(files).into_iter().zip(files);
        headers.map(|(info, file)| Ok(Listed { info: info?, files: vec![file.clone()] })).collect()
    }

    /// Whether a listed run would still be there, were it read whole.
    pub fn is_readable(&self, run: &Listed) -> bool {
        run.files.iter().any(|file| self.reader.is_readable(file))
    }

    /// The runs of all variants, oldest first, from their headers alone. `None` unless each group is a
    /// recording with a sound header.
    pub fn list_runs(&self, groups: &[Group], order: Option<Order>) -> Option<Vec<Listed>> {
        let files: Vec<File> = groups.iter().map(Group::recording).collect::<Option<_>>()?;
        let parts: Vec<Listed> = self.list(&files).into_iter().collect::<Result<_, _>>().ok()?;
        let mut runs = assemble::join_parts(parts);
        sort(&mut runs, order).ok().map(|_| runs)
    }

    /// Reads just these runs. `None` if one is damaged or gone, since another must then take its place.
    pub fn chosen<T: RunLike + Send>(
        &self,
        chosen: Vec<Listed>,
        order: Option<Order>,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<Option<SuccessiveRuns<T>>, Error> {
        let wanted = chosen.iter().filter(|run| self.sees(&run.info)).count();
        let files = chosen.into_iter().flat_map(|run| run.files);
        let past =
            self.past(&files.map(Group::of_recording).collect::<Vec<_>>(), order, false, keep)?;
        Ok(Some(past).filter(|past| past.runs.len() == wanted && past.problems.is_empty()))
    }

    /// Whether a run is a report, or a recording of our variant.
    pub fn sees(&self, run: &RunInfo) -> bool {
        run.recorded.as_ref().is_none_or(|recorded| recorded.variant.as_deref() == self.variant)
    }

    /// Reads successive runs, and passes over the damaged ones with a warning.
    pub fn past<T: RunLike + Send>(
        &self,
        groups: &[Group],
        order: Option<Order>,
        must_have_variant: bool,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        let (mut runs, mut problems, mut first_error) = (Vec::new(), Vec::new(), None);
        let keep = |run: Run| {
            if run.reports.is_empty() { Err(input::Error::no_report(&run)) } else { Ok(keep(run)) }
        };
        for (group, result) in groups.iter().zip(self.reader.read(groups, keep)) {
            match result {
                Ok(run) => runs.push(run),
                Err(error) if error.is_removed_recording() => {}
                Err(error) if error.is_damage() => {
                    problems.push(unreadable(&group.source, &error));
                    first_error.get_or_insert(error);
                }
                Err(error) => return Err(error.into()),
            }
        }
        let mut runs = assemble::join_parts(self.of_variant(runs, must_have_variant)?);
        let (asked, order) = (order, sort(&mut runs, order)?);
        if let Some(undated) = assemble::undated_among_unordered(&runs, asked) {
            let message = "it has no timestamp, so the runs are in order of path, which contradicts the \
                           others' times: give --order path if that is right";
            problems.push(Problem::new(Code::UnorderedRuns, message).in_report(&undated.source));
        }
        Ok(SuccessiveRuns { runs, order, problems, first_error })
    }

    /// Drops the recordings of other variants.
    pub fn of_variant<T: RunLike>(&self, runs: Vec<T>, must_have: bool) -> Result<Vec<T>, Error> {
        let mut others = BTreeSet::new();
        let ours = runs.into_iter().filter(|run| match &run.info().recorded {
            Some(recorded) if !self.sees(run.info()) => {
                others.insert(recorded.variant.clone().unwrap_or("(unnamed)".into()));
                false
            }
            _ => true,
        });
        let runs: Vec<T> = ours.collect();
        if must_have && runs.is_empty() && !others.is_empty() {
            return Err(Error::request(
                format!("no run was recorded as variant {}", self.variant.unwrap_or("(unnamed)")),
                format!("Give --variant: there are runs of {}.", some_of(&others, others.len())),
            ));
        }
        Ok(runs)
    }
}

/// Drops the files in `used`, and adds the rest to it.
pub fn leave_out(groups: &mut Vec<Group>, used: &mut HashSet<PathBuf>) {
    groups.retain_mut(|group| {
        group.files.retain(|file| used.insert(file.real.clone()));
        !group.files.is_empty()
    });
}

pub fn merge(runs: Vec<Run>) -> Run {
    let count = runs.len();
    let mut whole = Run::join(runs).unwrap_or_default();
    if count > 1 {
        whole.info.source = some_of([whole.info.source.as_str()], count);
    }
    whole
}

pub fn sort<T: RunLike>(runs: &mut [T], order: Option<Order>) -> Result<Order, Error> {
    assemble::sort(runs, order).map_err(|source| {
        Error::request(format!("{source}: the run has no timestamp"), "Give --order path instead.")
    })
}

/// An empty name counts as none, since a script may pass a variable that is not set.
pub fn non_empty(name: Option<&str>) -> Option<&str> {
    name.filter(|name| !name.is_empty())
}

pub fn unreadable(source: &str, error: &input::Error) -> Problem {
    let message = error.to_string();
    let cause = message.strip_prefix(&format!("{source}: ")).unwrap_or(&message);
    Problem::new(Code::UnreadableHistory, format!("left out: {cause}")).in_report(source)
}
