//! What the attempts of a command and of a runner have in common: a folder each, and a list of them.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use foldhash::HashSet;
use tempfile::TempDir;

use super::assignments::masked_words;
use super::checkout::Checkout;
use super::fresh::{ReportFiles, Stamps};
use super::interface::Error;
use super::machine::Executor;
use super::process::{Exit, Stop};
use super::wording::no_scratch;
use crate::answer::AttemptSummary;
use crate::input::{Reader, Workspace};
use crate::model::{AttemptKind, Code, Problem, Run};

/// What is the same for a command and for all the runners that it starts.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub reader: &'a Reader<'a>,
    /// That of mcp-qa itself.
    pub workspace: &'a Workspace,
    /// For each attempt.
    pub timeout: Option<Duration>,
    /// The user has named a runner, so no exit code stands in for results.
    pub demands_results: bool,
}

/// What was run, once no more will be.
#[derive(Default)]
pub struct Finished {
    pub attempts: Vec<AttemptSummary>,
    /// The reports that the attempts wrote.
    pub files: HashSet<PathBuf>,
}

pub struct Attempts<'a> {
    /// Holds a folder for each attempt, and is removed with this.
    pub scratch: TempDir,
    pub reports: ReportFiles<'a>,
    pub list: Vec<AttemptSummary>,
    checkout: Option<Checkout>,
    timeout: Option<Duration>,
}

impl<'a> Attempts<'a> {
    /// They start in the directory of `workspace`.
    pub fn new(workspace: Workspace, around: Surroundings<'a>) -> Result<Self, Error> {
        Ok(Self {
            scratch: tempfile::Builder::new().prefix("mcp-qa-").tempdir().map_err(no_scratch)?,
            reports: ReportFiles::new(around.reader, workspace),
            list: Vec::new(),
            checkout: None,
            timeout: around.timeout,
        })
    }

    pub fn directory(&self) -> &Path {
        &self.reports.workspace.dir
    }

    /// That of the attempt at hand.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join((self.list.len() + 1).to_string())
    }

    /// The reports at `paths` that the attempt wrote, if any, and why its results are incomplete.
    pub fn read(
        &mut self,
        paths: &[PathBuf],
        before: &Stamps,
        exit: &Exit,
    ) -> (Option<Run>, Vec<String>) {
        let mut missing = Vec::from_iter(exit.lost_output.iter().map(unwritten));
        let run = self.reports.read_fresh(paths, before).unwrap_or_else(|error| {
            missing.push(error.to_string().replace(&*self.folder().join("").to_string_lossy(), ""));
            Some(Run::default())
        });
        (run, missing)
    }

    /// Adds the `problems`, or else why the attempt was stopped, since all else then follows from that.
    pub fn add_problems(
        &self,
        run: &mut Run,
        exit: &Exit,
        missing: Vec<String>,
        problems: Vec<Problem>,
    ) {
        let limit = self.timeout.unwrap_or_default().as_secs_f64();
        let message = match exit.stop {
            Some(Stop::TimedOut) => {
                format!("the command was stopped after the time-out of {limit} s")
            }
            Some(Stop::Signal) => "mcp-qa was told to stop, and stopped the command".into(),
            None => {
                let missing = missing.into_iter().map(|why| Problem::new(Code::MissingReport, why));
                return run.problems.extend(missing.chain(problems));
            }
        };
        run.problems.push(Problem::new(Code::Interrupted, message));
    }

    /// Lists the attempt at hand. Its temporary reports are called after `name` from now on, since their
    /// own names would mean nothing to the reader.
    pub fn end(
        &mut self,
        name: &str,
        run: &mut Run,
        (kind, words): (AttemptKind, &[String]),
        exit: &Exit,
    ) {
        // A long hunt would fill the disk.
        let _ = fs::remove_dir_all(self.folder());
        let name = format!("{name}, attempt {}", self.list.len() + 1);
        for source in sources(run).filter(|it| Path::new(it).starts_with(self.scratch.path())) {
            source.clone_from(&name);
        }
        self.list.push(AttemptSummary {
            kind,
            runner: None,
            directory: ".".into(),
            command: masked_words(words),
            exit_code: exit.code,
            tests: run.cases().filter(|case| case.mark().is_execution()).count(),
            seconds: exit.time.as_millis() as f64 / 1e3,
        });
    }

    pub fn watch_checkout(&mut self) {
        self.checkout = Some(Checkout::note(self.directory()));
    }

    /// As in `Tests`. The runner's `own_files` do not count.
    pub fn changed_file(
        &self,
        failures: &[&str],
        own_files: &[PathBuf],
        executor: &dyn Executor,
    ) -> Option<String> {
        let checkout = self.checkout.as_ref()?;
        if let Err(why) = &checkout.edits {
            executor.warn(&format!("git cannot say whether the tests changed a file: {why}"));
        }
        let outputs = own_files.iter().chain(&self.reports.written).cloned();
        let outputs = Vec::from_iter(outputs.chain([self.scratch.path().to_owned()]));
        Some(checkout.changed_file(failures, &outputs)?.display().to_string())
    }

    pub fn finish(self) -> Finished {
        Finished { attempts: self.list, files: self.reports.written }
    }
}

/// Each place in which a run names one of its reports.
pub fn sources(run: &mut Run) -> impl Iterator<Item = &mut String> {
    let of_problems = run.problems.iter_mut().filter_map(|problem| problem.report.as_mut());
    run.reports.iter_mut().map(|report| &mut report.source).chain(of_problems)
}

pub fn unwritten(why: impl std::fmt::Display) -> String {
    format!("the results could not be written: {why}")
}

pub fn write_files(folder: &Path, files: &[(&str, String)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, content)| {
        let file = folder.join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, content)
    })
}
