//! One attempt: starting the command, and reading what it wrote.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use tempfile::TempDir;

use super::assignments::{learn_secrets, masked_words};
use super::fresh::Before;
use super::kept::copy_file;
use super::machine::RealMachine;
use super::request::{CommandRequest, Executor};
use super::wording::{no_scratch, not_started, refuse, shown};
use crate::answer;
use crate::assemble::Exits;
use crate::commands::load::Loader;
use crate::commands::{Context, Error};
use crate::execute::command_line::{self, Command};
use crate::execute::process::{Exit, Job, Show, Stop};
use crate::model::{Code, Level, Problem, Run};
use crate::runners::driver::{AttemptContext, Ended, Findings, Launch, RESULTS};

/// What an attempt showed. Its run holds the problems that were found.
pub struct Attempt {
    pub run: Run,
    pub exit: Exit,
    pub findings: Findings,
    /// The reports that it wrote.
    pub files: HashSet<PathBuf>,
}

/// Adds what its exit code shows to an attempt's run, unless a problem explains that already.
pub fn add_exit_code(run: &mut Run, code: i64) {
    // A rerun's empty directory is dropped, and so could not fail in the code's place.
    let explains =
        |problem: &Problem| problem.level == Level::Deny && problem.code != Code::EmptyReport;
    if !run.problems.iter().any(explains) {
        Exits { codes: &[code], given_paths: &[], matched_paths: 1, red_reruns: 0 }.add_to(run);
    }
}

pub struct Attempts<'a> {
    request: &'a CommandRequest,
    /// `None` for a command that is read through its own reports.
    pub command: Option<Command>,
    pub loader: &'a Loader<'a>,
    pub machine: RealMachine<'a>,
    /// Holds a folder for each attempt, and is removed with this.
    scratch: TempDir,
    made: Vec<answer::Attempt>,
    /// The files at `--report` that an attempt wrote, or that are known to hide no failure.
    settled_reports: HashSet<PathBuf>,
    pub to_the_end: bool,
    /// The command's output is not shown.
    pub is_hunt: bool,
}

impl<'a> Attempts<'a> {
    pub fn new(
        request: &'a CommandRequest,
        executor: &'a dyn Executor,
        loader: &'a Loader<'a>,
        context: &'a Context,
    ) -> Result<Self, Error> {
        learn_secrets(&request.words);
        let machine = RealMachine { workspace: &context.workspace, executor };
        if request.words.first().is_none_or(String::is_empty) {
            return Err(Error::request(
                "no command was given",
                "Put it after --, as in: mcp-qa run -- pytest",
            ));
        } else if request
            .reports
            .iter()
            .any(|path| path == Path::new("-") || path.as_os_str().is_empty())
        {
            return Err(Error::request(
                "--report names no file",
                "Give the path that the command writes to.",
            ));
        }
        if command_line::needs_input(&request.words, &machine) {
            let advice = "Put the tests into the command itself, as with $(...).";
            return Err(Error::request(
                "xargs would get no standard input, since each attempt needs the same",
                advice,
            ));
        }
        if request.runner.is_some() && !request.reports.is_empty() {
            executor.warn("--runner is ignored, since with --report the command is run as it is");
        }
        let command = request
            .reports
            .is_empty()
            .then(|| Command::new(&request.words, request.runner.as_deref(), &machine));
        let command = command.transpose().map_err(|refusal| refuse(&refusal, &request.words))?;
        let scratch = tempfile::Builder::new().prefix("mcp-qa-").tempdir().map_err(no_scratch)?;
        Ok(Self {
            request,
            command,
            loader,
            machine,
            scratch,
            made: Vec::new(),
            settled_reports: HashSet::default(),
            to_the_end: false,
            is_hunt: false,
        })
    }

    pub fn runner(&self) -> Option<&'static str> {
        self.command.as_ref().map(Command::runner)
    }

    pub fn count(&self) -> usize {
        self.made.len()
    }

    pub fn into_answers(self) -> Vec<answer::Attempt> {
        self.made
    }

    /// The folder of an attempt. They count from 1, which leaves 0 for copies of the user's reports.
    pub fn folder(&self, attempt: usize) -> PathBuf {
        self.scratch.path().join(attempt.to_string())
    }

    /// Where the output of the last attempt went, in a hunt.
    pub fn log(&self) -> PathBuf {
        self.scratch.path().join("output.log")
    }

    /// The next attempt, of the whole command.
    pub fn whole(&self) -> Result<Launch, Error> {
        let Some(command) = &self.command else {
            return Ok(Launch { reports: self.request.reports.clone(), ..Launch::default() });
        };
        command.launch(self.context(&self.folder(self.count() + 1))).map_err(|obstacle| {
            let cause = format!("{} cannot be driven, because {obstacle}", command.runner());
            Error::request(cause, "Put the runner's own command after --, or give --report.")
        })
    }

    /// The next attempt, of only the red cases of `run`, or why there can be none.
    pub fn narrowed(&self, run: &Run) -> Result<Launch, String> {
        let command = self.command.as_ref().ok_or("--report gives no way to select tests")?;
        let [last, next] = [0, 1].map(|later| self.folder(self.count() + later));
        command.launch_failures(
            self.context(&next),
            self.context(&last),
            run,
            &self.loader.reader.ids(),
        )
    }

    /// An error means that nothing was run.
    pub fn make(&mut self, mut launch: Launch) -> Result<Attempt, Error> {
        let folder = self.folder(self.count() + 1);
        let (context, directory) = (self.context(&folder), &self.machine.workspace.dir);
        fs::create_dir_all(folder.join(RESULTS)).map_err(no_scratch)?;
        write_files(&folder, &launch.files).map_err(no_scratch)?;
        let before = Before::look(&launch.reports, self.loader)?;
        let words = self
            .command
            .as_ref()
            .map_or(self.request.words.clone(), |command| command.words(&launch));
        let job = Job {
            words: &words,
            directory,
            timeout: self.request.timeout,
            show: self.show()?,
            listen: launch.console(context).map(|file| (launch.listen, file)),
            reprint: launch.reprint.take(),
            variables: &launch.variables,
        };
        let exit =
            self.machine.executor.execute(job).map_err(|error| not_started(&words, &error))?;

        let mut problems = Vec::from_iter(self.stopped(&exit));
        let copy = launch.copy.as_ref().filter(|(ours, _)| self.made.is_empty() && ours.exists());
        let written = write_files(
            &folder,
            &self.command.iter().flat_map(|c| c.translate(context)).collect::<Vec<_>>(),
        )
        .and_then(|()| {
            copy.map_or(Ok(()), |(ours, theirs)| copy_file(ours, &directory.join(theirs)))
        });
        if let Some(why) = written.err().map(|error| error.to_string()).or(exit.lost_output.clone())
        {
            problems.push(Problem::new(
                Code::MissingReport,
                format!("the results could not be written: {why}"),
            ));
        }
        let mut found = Vec::new();
        let (mut run, files) = self.read(&launch, &before, &mut found);
        self.settled_reports.extend(files.iter().cloned());
        let mut stale = Vec::new();
        if self.command.is_none() && !self.is_hunt {
            stale =
                before.stale_reports(&launch.reports, &run, &mut self.settled_reports, self.loader);
        }
        let ids = self.loader.reader.ids();
        let context = self.context(&folder);
        let ended = Ended { context, launch: &launch, exit_code: exit.code, run: &run, ids: &ids };
        let mut findings = match &self.command {
            Some(command) => command.review(ended),
            None => command_line::review_without_driver(&words, ended),
        };
        // A command that failed may have stopped before their tasks, and a rerun may get to them.
        if exit.code == 0 {
            found.append(&mut stale);
        } else if let Some(report) = stale.pop().and_then(|problem| problem.report) {
            let why = format!("{report} shows a failure, and the command did not write it again");
            findings.left_out.get_or_insert(why);
        }
        // Once it was stopped, all else that is wrong follows from that.
        found.append(&mut findings.problems);
        problems.extend(found.into_iter().filter(|_| exit.stop.is_none()));
        run.problems.extend(problems);
        self.name_reports(&mut run);
        let tests = run.cases().filter(|case| case.mark().is_execution()).count();
        let seconds = exit.time.as_millis() as f64 / 1e3;
        self.made.push(answer::Attempt {
            command: masked_words(&words),
            exit_code: exit.code,
            tests,
            seconds,
        });
        Ok(Attempt { run, exit, findings, files })
    }

    fn context<'s>(&'s self, folder: &'s Path) -> AttemptContext<'s> {
        AttemptContext {
            machine: &self.machine,
            folder,
            to_the_end: self.to_the_end,
            is_hunt: self.is_hunt,
        }
    }

    fn show(&self) -> Result<Show, Error> {
        if self.is_hunt {
            return fs::write(self.log(), "")
                .map(|()| Show::InFile(self.log()))
                .map_err(no_scratch);
        }
        Ok(if self.request.keeps_output_clean { Show::OnStandardError } else { Show::AsItIs })
    }

    fn stopped(&self, exit: &Exit) -> Option<Problem> {
        let limit = self.request.timeout.unwrap_or_default().as_secs_f64();
        let message = match exit.stop? {
            Stop::TimedOut => format!("the command was stopped after the time-out of {limit} s"),
            Stop::Signal => "mcp-qa was told to stop, and stopped the command".into(),
        };
        Some(Problem::new(Code::Interrupted, message))
    }

    /// The reports that the attempt wrote. What is missing or damaged is a problem.
    fn read(
        &self,
        launch: &Launch,
        before: &Before,
        problems: &mut Vec<Problem>,
    ) -> (Run, HashSet<PathBuf>) {
        let mut missing =
            |message: String| problems.push(Problem::new(Code::MissingReport, message));
        let mut files = HashSet::default();
        let mut read = || {
            // Each path that the user named must have its report.
            for path in self.request.reports.chunks(1) {
                if before.fresh(path, self.loader)?.matches.is_empty() {
                    missing(format!("the command wrote no report to {}", path[0].display()));
                }
            }
            let found = before.fresh(&launch.reports, self.loader)?;
            if let Some(runner) = self.runner().filter(|_| found.matches.is_empty()) {
                missing(format!(
                    "{runner} left no results: look in its log for a crash. If it is out of reach, as in a container or \
                     behind a script that resets its variables, give --report"
                ));
            }
            files = found.real_paths();
            self.loader.one_run(found, &launch.reports)
        };
        let run = read().unwrap_or_else(|error| {
            let folder = self.folder(self.count() + 1).join("");
            missing(error.to_string().replace(&*folder.to_string_lossy(), ""));
            Run::default()
        });
        (run, files)
    }

    /// A temporary file's name would mean nothing to the reader.
    fn name_reports(&self, run: &mut Run) {
        let name =
            format!("{}, attempt {}", self.runner().unwrap_or("the command"), self.count() + 1);
        let sources = run.reports.iter_mut().map(|report| &mut report.source);
        let sources =
            sources.chain(run.problems.iter_mut().filter_map(|problem| problem.report.as_mut()));
        for source in sources.filter(|source| Path::new(source).starts_with(self.scratch.path())) {
            source.clone_from(&name);
        }
        run.info.source = shown(&self.request.words);
    }
}

fn write_files(folder: &Path, files: &[(&str, String)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, content)| {
        let file = folder.join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, content)
    })
}
