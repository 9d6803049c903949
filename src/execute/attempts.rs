//! What the attempts of a command and of a runner have in common: a folder each, and a list of them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use foldhash::{HashMap, HashSet};
use tempfile::TempDir;

use super::assignments::masked_words;
use super::checkout::Checkout;
use super::fresh::{ReportFiles, Stamps};
use super::interface::Error;
use super::machine::{Executor, RealMachine};
use super::process::{Exit, Stop};
use super::wording::no_scratch;
use crate::answer::AttemptSummary;
use crate::input::{Reader, Workspace};
use crate::model::{AttemptKind, Code, Problem, Run, TestId};
use crate::runners::clean;
use crate::runners::driver::Machine;
use crate::text::Masked;

/// Where the output of a quiet attempt goes.
pub const LOG: &str = "output.log";
const LAST_LINES: usize = 20;

/// What is the same for a command and for all the runners that it starts.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub reader: &'a Reader<'a>,
    /// That of mcp-qa itself.
    pub workspace: &'a Workspace,
    /// The user's command.
    pub words: &'a [String],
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
    /// For each test that failed and can be selected, the runner's own command for it, if there is one.
    pub own_commands: HashMap<TestId, Option<String>>,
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
        // A strategy may have set a shorter one.
        let limit = self.timeout.filter(|timeout| *timeout <= exit.time);
        let limit = limit.map_or(exit.time.as_secs_f64().round(), |timeout| timeout.as_secs_f64());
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

    /// Those of the attempt at hand, if it was quiet.
    pub fn last_lines(&self, executor: &dyn Executor) -> Vec<Masked> {
        let machine = RealMachine { workspace: self.reports.workspace.clone(), executor };
        let mut lines = VecDeque::new();
        machine.read_lines(&self.folder().join(LOG), &mut |line| {
            lines.push_back(clean(line).into_owned());
            lines.drain(..lines.len().saturating_sub(LAST_LINES));
        });
        // As one text, since a private key takes many lines.
        let text = Masked::prose(&Vec::from(lines).join("\n"));
        text.lines().map(|line| Masked::new(line).clipped(200)).collect()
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
        Finished { attempts: self.list, files: self.reports.written, ..Finished::default() }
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

pub fn write_files(folder: &Path, files: &[(impl AsRef<Path>, String)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, content)| {
        let file = folder.join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, content)
    })
}
