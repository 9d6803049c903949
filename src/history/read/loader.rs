//! Reading paths as one run, and recordings whole or by their headers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;

use crate::assemble::{Reach, Repeats, Rerun, RunLike, latest_executions, merge_runs};
use crate::history::choose::{Listed, by_build, join_parts};
use crate::history::format;
use crate::input::{self, Depth, Error, File, Found, Reader, Sources, Watch, Workspace};
use crate::model::{Code, Problem, Run, RunInfo};
use crate::text::some_of;

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    pub reader: Reader<'a>,
    /// Only recordings of this variant are seen.
    pub variant: Option<&'a str>,
}

impl<'a> Loader<'a> {
    pub fn new(
        workspace: &'a Workspace,
        watch: &'a dyn Watch,
        repeats: Option<Repeats>,
        variant: Option<&'a str>,
    ) -> Self {
        Self { workspace, reader: Reader::new(watch, repeats), variant }
    }

    pub fn find(&self, paths: &[PathBuf], depth: Depth, may_lack: bool) -> Result<Found, Error> {
        input::find(self.workspace, paths, depth, may_lack)
    }

    /// All that was `found` at `paths`, as one run.
    pub fn one_run(&self, found: Found, paths: &[PathBuf]) -> Result<Run, Error> {
        self.builds(found, paths).map(merge_runs)
    }

    /// The same, with the recordings of each build still a run of their own.
    pub fn builds(&self, found: Found, paths: &[PathBuf]) -> Result<Vec<Run>, Error> {
        let builds = by_build(self.parts(&found.into_one_run(paths))?).into_iter();
        Ok(builds.map(|parts| latest_executions(parts, &self.reader.ids())).collect())
    }

    /// A run for each path, in order. A file in `used` is left out: no pass may count twice.
    pub fn reruns(
        &self,
        paths: &[PathBuf],
        used: &mut HashSet<PathBuf>,
    ) -> Result<Vec<Rerun>, Error> {
        let rerun = |paths: &[PathBuf]| {
            let mut sources = self.find(paths, Depth::FolderOnly, false)?.into_one_run(paths);
            sources.leave_out(used);
            let runs = join_parts(self.parts(&sources)?);
            let commits = runs.iter().filter_map(|run| run.info.commit.clone()).collect();
            Ok(Rerun { run: merge_runs(runs), commits, reach: Reach::Unknown })
        };
        paths.chunks(1).map(rerun).collect()
    }

    /// A run for each of the `sources`, all of which must be sound.
    pub fn parts(&self, sources: &Sources) -> Result<Vec<Run>, Error> {
        let runs = self.of_variant(self.read(sources, Ok).collect::<Result<_, _>>()?, true)?;
        // A history folder beside them must not stand in for reports that were never written.
        let unrecorded = || runs.iter().filter(|run| run.info.recorded.is_none());
        match unrecorded().next() {
            Some(first) if unrecorded().all(|run| run.reports.is_empty()) => {
                Err(Error::no_report(first))
            }
            _ => Ok(runs),
        }
    }

    /// Only what `keep` makes of a run stays in memory.
    pub(super) fn read<T: Send>(
        &self,
        Sources { groups, recordings }: &Sources,
        keep: impl Fn(Run) -> Result<T, Error> + Sync,
    ) -> impl Iterator<Item = Result<T, Error>> {
        self.reader.announce(recordings.iter());
        let reported = self.reader.read(groups, &keep);
        let recorded =
            self.reader.pool.map(recordings, |file| self.recording(file).and_then(&keep));
        reported.into_iter().chain(recorded)
    }

    fn recording(&self, file: &File) -> Result<Run, Error> {
        let (read, _) = self.reader.with_bytes(file, format::read)?;
        let (mut run, ids) = read.map_err(|error| error.at(&file.given))?;
        self.reader.adopt(&mut run.reports, ids, file);
        run.info.source = file.name();
        Ok(run)
    }

    /// Reads only the headers of these recordings.
    pub(in crate::history) fn list(&self, files: &[File]) -> Vec<Result<Listed, Error>> {
        self.reader.pool.map(files, |file| {
            let info = match self.reader.with_bytes(file, format::read_header)? {
                (Some(info), _) => RunInfo { source: file.name(), ..info },
                (None, _) => self.recording(file)?.info,
            };
            Ok(Listed { info, files: vec![file.clone()] })
        })
    }

    /// Whether a listed run would still be there, were it read whole. Nothing of it is kept.
    pub(super) fn is_readable(&self, run: &Listed) -> bool {
        run.files
            .iter()
            .any(|file| matches!(self.reader.with_bytes(file, format::read), Ok((Ok(_), _))))
    }

    /// Whether a run is a report, or a recording of our variant.
    pub(super) fn sees(&self, run: &RunInfo) -> bool {
        run.recorded.is_none() || run.variant() == self.variant
    }

    /// Drops the recordings of other variants.
    pub(super) fn of_variant<T: RunLike>(
        &self,
        runs: Vec<T>,
        must_have: bool,
    ) -> Result<Vec<T>, Error> {
        let (ours, others): (Vec<T>, Vec<T>) =
            runs.into_iter().partition(|run| self.sees(run.info()));
        if !must_have || !ours.is_empty() || others.is_empty() {
            return Ok(ours);
        }
        let others: BTreeSet<_> =
            others.iter().map(|run| variant_name(run.info().variant())).collect();
        Err(Error::request(
            format!("no run was recorded as variant {}", variant_name(self.variant)),
            format!("Give --variant: there are runs of {}.", some_of(&others, others.len())),
        ))
    }
}

pub(super) fn variant_name(variant: Option<&str>) -> &str {
    variant.unwrap_or("(unnamed)")
}

pub fn unreadable(source: &str, error: &Error) -> Problem {
    let message = error.to_string();
    let cause = message.strip_prefix(&format!("{source}: ")).unwrap_or(&message);
    Problem::new(Code::UnreadableHistory, format!("left out: {cause}")).in_report(source)
}
