//! The user's command as a suite that can be run: starting it, and reading what it wrote.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::time::Duration;
use std::{fs, io};

use foldhash::HashSet;
use tempfile::TempDir;

use super::assignments::{learn_secrets, masked_words};
use super::checkout::Checkout;
use super::command_line::{self, Command};
use super::fresh::{ReportFiles, Stamps};
use super::interface::{Error, OwnSelection, Results, Selection, Tests};
use super::kept::{Kept, copy_file};
use super::machine::{Executor, RealMachine};
use super::process::{Exit, Job, Show, Stop};
use super::wording::{no_scratch, not_started, refuse, shown};
use crate::answer::AttemptSummary;
use crate::input::{Reader, Workspace};
use crate::model::{Code, Ids, Problem, Run, Selector};
use crate::runners::clean;
use crate::runners::driver::{
    AttemptContext, Ended, Launch, Machine, Obstacle, Options, RESULTS, Review,
};
use crate::text::Masked;

/// Where the output of a quiet attempt goes.
const LOG: &str = "output.log";
const LAST_LINES: usize = 20;

#[derive(Debug, Default)]
pub struct CommandRequest {
    pub words: Vec<String>,
    /// The runner that is hidden behind the command.
    pub runner: Option<String>,
    /// Where the command writes its reports. With any, no driver is used.
    pub reports: Vec<PathBuf>,
    /// For each attempt.
    pub timeout: Option<Duration>,
    /// Standard output is for the answer alone.
    pub keeps_output_clean: bool,
}

pub struct TestCommand<'a> {
    request: &'a CommandRequest,
    /// `None` for a command that is read through its own reports.
    driven: Option<Command>,
    machine: RealMachine<'a>,
    reports: ReportFiles<'a>,
    /// Holds a folder for each attempt, and is removed with this.
    scratch: TempDir,
    attempts: Vec<AttemptSummary>,
    /// The user's reports and coverage files from the first attempt, and their copies once there are any.
    own_files: Vec<PathBuf>,
    kept: Option<io::Result<Kept>>,
    checkout: Option<Checkout>,
}

/// What was run, once no more will be.
pub struct Finished {
    pub runner: Option<&'static str>,
    pub attempts: Vec<AttemptSummary>,
    /// The reports that the attempts wrote.
    pub files: HashSet<PathBuf>,
}

impl Tests for TestCommand<'_> {
    fn check_selection(&self, tests: &[Selector], options: Options) -> Result<(), Obstacle> {
        self.launch(Selection::Only(tests), self.context(&self.folder(), options)).map(drop)
    }

    fn run(&mut self, selection: Selection, options: Options) -> Result<Results, Error> {
        let (folder, directory) = (self.folder(), &self.machine.workspace.dir);
        if options.spares_own_files && self.kept.is_none() {
            self.kept =
                Some(Kept::copy(&self.own_files, directory, &self.scratch.path().join("kept")));
        }
        let mut launch =
            self.launch(selection, self.context(&folder, options)).map_err(|obstacle| {
                let cause = format!("{} cannot be driven, because {obstacle}", self.name());
                Error::new(cause, "Put the runner's own command after --, or give --report.")
            })?;
        let words = self.driven.as_ref().map_or(self.request.words.clone(), |it| it.words(&launch));
        let before = self.reports.stamps(&launch.reports)?;
        let exit = self.start(&words, &mut launch, self.context(&folder, options))?;
        let (mut run, review, wrote_report) = self.read(&launch, &before, &exit, options);
        let exit_code =
            self.driven.as_ref().map_or(exit.code, |it| it.own_exit_code(exit.code, &review));
        let tests = run.cases().filter(|case| case.mark().is_execution()).count();
        let last_lines = if tests == 0 { self.last_lines() } else { Vec::new() };
        // A long hunt would fill the disk.
        let _ = fs::remove_dir_all(folder);
        self.name_reports(&mut run);
        if self.attempts.is_empty() {
            self.own_files = review.own_files;
        }
        self.attempts.push(AttemptSummary {
            kind: options.kind,
            command: masked_words(&words),
            exit_code,
            tests,
            seconds: exit.time.as_millis() as f64 / 1e3,
        });
        Ok(Results {
            run,
            exit_code,
            time: exit.time,
            completion: review.completion,
            selectors: review.selectors,
            wrote_report,
            own_selection: match self.driven {
                Some(_) => OwnSelection::Harmless,
                None if command_line::may_select_last_failures(&words, &self.machine) => {
                    OwnSelection::Likely
                }
                None => OwnSelection::Possible,
            },
            last_lines,
        })
    }

    fn watch_checkout(&mut self) {
        self.checkout = Some(Checkout::note(&self.machine.workspace.dir));
    }

    fn changed_file(&self, failures: &[&str]) -> Option<String> {
        let checkout = self.checkout.as_ref()?;
        if let Err(why) = &checkout.edits {
            self.machine
                .executor
                .warn(&format!("git cannot say whether the tests changed a file: {why}"));
        }
        let outputs = self.own_files.iter().chain(&self.reports.written).cloned();
        let outputs = Vec::from_iter(outputs.chain([self.scratch.path().to_owned()]));
        Some(checkout.changed_file(failures, &outputs)?.display().to_string())
    }

    fn ids(&self) -> MutexGuard<'_, Ids> {
        self.reports.reader.ids()
    }

    fn is_told_to_stop(&self) -> bool {
        self.machine.executor.is_told_to_stop()
    }

    fn say(&self, message: &str) {
        self.machine.executor.say(message);
    }
}

impl<'a> TestCommand<'a> {
    pub fn new(
        request: &'a CommandRequest,
        executor: &'a dyn Executor,
        reader: &'a Reader<'a>,
        workspace: &'a Workspace,
    ) -> Result<Self, Error> {
        learn_secrets(&request.words);
        let machine = RealMachine { workspace, executor };
        let names_no_file = |path: &PathBuf| path == Path::new("-") || path.as_os_str().is_empty();
        if request.words.first().is_none_or(String::is_empty) {
            let advice = "Put it after --, as in: mcp-qa run -- pytest";
            return Err(Error::new("no command was given", advice));
        } else if request.reports.iter().any(names_no_file) {
            let advice = "Give the path that the command writes to.";
            return Err(Error::new("--report names no file", advice));
        } else if command_line::needs_input(&request.words, &machine) {
            let cause = "xargs would get no standard input, since each attempt needs the same";
            return Err(Error::new(
                cause,
                "Put the tests into the command itself, as with $(...).",
            ));
        } else if request.runner.is_some() && !request.reports.is_empty() {
            executor.warn("--runner is ignored, since with --report the command is run as it is");
        }
        let drive = || Command::new(&request.words, request.runner.as_deref(), &machine);
        let driven = request.reports.is_empty().then(drive).transpose();
        Ok(Self {
            request,
            driven: driven.map_err(|refusal| refuse(&refusal, &request.words))?,
            machine,
            reports: ReportFiles::new(reader, workspace),
            scratch: tempfile::Builder::new().prefix("mcp-qa-").tempdir().map_err(no_scratch)?,
            attempts: Vec::new(),
            own_files: Vec::new(),
            kept: None,
            checkout: None,
        })
    }

    /// Puts the user's own files back.
    pub fn finish(mut self) -> Finished {
        if let Some(Err(error)) = self.kept.take().map(|kept| kept?.restore()) {
            self.say(&format!("A rerun may have overwritten the runner's own reports: {error}"));
        }
        let runner = self.driven.as_ref().map(Command::runner);
        Finished { runner, attempts: self.attempts, files: self.reports.written }
    }

    fn name(&self) -> &'static str {
        self.driven.as_ref().map_or("the command", Command::runner)
    }

    /// That of the attempt at hand.
    fn folder(&self) -> PathBuf {
        self.scratch.path().join((self.attempts.len() + 1).to_string())
    }

    fn context<'s>(&'s self, folder: &'s Path, options: Options) -> AttemptContext<'s> {
        AttemptContext { machine: &self.machine, folder, options }
    }

    fn launch(&self, selection: Selection, context: AttemptContext) -> Result<Launch, Obstacle> {
        match (&self.driven, selection) {
            (Some(command), Selection::All) => command.launch(context),
            (Some(command), Selection::Only(tests)) => command.launch_only(tests, context),
            (None, Selection::All) => {
                Ok(Launch { reports: self.request.reports.clone(), ..Launch::default() })
            }
            (None, Selection::Only(_)) => Err("--report gives no way to select tests".into()),
        }
    }

    fn start(
        &self,
        words: &[String],
        launch: &mut Launch,
        context: AttemptContext,
    ) -> Result<Exit, Error> {
        fs::create_dir_all(context.folder.join(RESULTS)).map_err(no_scratch)?;
        write_files(context.folder, &launch.files).map_err(no_scratch)?;
        let job = Job {
            words,
            directory: &self.machine.workspace.dir,
            timeout: self.request.timeout.into_iter().chain(context.options.time_limit).min(),
            show: match () {
                _ if context.options.is_quiet => Show::InFile(context.folder.join(LOG)),
                _ if self.request.keeps_output_clean => Show::OnStandardError,
                _ => Show::AsItIs,
            },
            listen: launch.console(context).map(|file| (launch.listen, file)),
            reprint: launch.reprint.take(),
            variables: &launch.variables,
        };
        self.machine.executor.execute(job).map_err(|error| not_started(words, &error))
    }

    /// The attempt's run with all its problems, its review, and whether it wrote a report.
    fn read(
        &mut self,
        launch: &Launch,
        before: &Stamps,
        exit: &Exit,
        options: Options,
    ) -> (Run, Review, bool) {
        let folder = self.folder();
        let unwritten = self.complete_files(launch, self.context(&folder, options)).err();
        let unwritten = unwritten.map(|error| error.to_string()).or(exit.lost_output.clone());
        let mut missing =
            Vec::from_iter(unwritten.map(|why| format!("the results could not be written: {why}")));
        let lacking = self.request.reports.iter().filter(|path| self.reports.lacks(path, before));
        missing.extend(
            lacking.map(|path| format!("the command wrote no report to {}", path.display())),
        );
        let read = self.reports.read_fresh(&launch.reports, before).transpose();
        let wrote_report = read.is_some();
        if !wrote_report && self.driven.is_some() {
            missing.push(format!(
                "{} left no results: look in its log for a crash. If it is out of reach, as in a container or \
                 behind a script that resets its variables, give --report",
                self.name()
            ));
        }
        let mut run = read.transpose().map(Option::unwrap_or_default).unwrap_or_else(|error| {
            missing.push(error.to_string().replace(&*folder.join("").to_string_lossy(), ""));
            Run::default()
        });
        // A hunt gives no verdict that an older report could make wrong.
        let mut stale = match self.driven.is_none() && !options.is_quiet {
            true => self.reports.stale(&launch.reports, before, &run),
            false => Vec::new(),
        };

        let (context, ids) = (self.context(&folder, options), self.ids());
        let ended = Ended { context, launch, exit_code: exit.code, run: &run, ids: &ids };
        let mut review = match &self.driven {
            Some(command) => command.review(ended),
            None => command_line::review_without_driver(&self.request.words, ended),
        };
        // A command that failed may have stopped before their tasks, and a rerun may get to them.
        if exit.code != 0 {
            let report = stale.drain(..).find_map(|problem| problem.report);
            review.doubt(
                report.map(|it| {
                    format!("{it} shows a failure, and the command did not write it again")
                }),
            );
        }
        // Once it was stopped, all else that is wrong follows from that.
        match self.stopped(exit) {
            Some(stopped) => run.problems.push(stopped),
            None => {
                let missing = missing.into_iter().map(|why| Problem::new(Code::MissingReport, why));
                run.problems.extend(missing.chain(stale).chain(review.problems.drain(..)));
            }
        }
        (run, review, wrote_report)
    }

    /// Writes what a driver makes of the runner's output, and gives the user the report that they asked for.
    fn complete_files(&self, launch: &Launch, context: AttemptContext) -> io::Result<()> {
        let translated = self.driven.iter().flat_map(|command| command.translate(context));
        write_files(context.folder, &Vec::from_iter(translated))?;
        let copy =
            launch.copy.as_ref().filter(|(ours, _)| self.attempts.is_empty() && ours.exists());
        copy.map_or(Ok(()), |(ours, theirs)| {
            copy_file(ours, &self.machine.workspace.dir.join(theirs))
        })
    }

    fn stopped(&self, exit: &Exit) -> Option<Problem> {
        let limit = self.request.timeout.unwrap_or_default().as_secs_f64();
        let message = match exit.stop? {
            Stop::TimedOut => format!("the command was stopped after the time-out of {limit} s"),
            Stop::Signal => "mcp-qa was told to stop, and stopped the command".into(),
        };
        Some(Problem::new(Code::Interrupted, message))
    }

    fn last_lines(&self) -> Vec<Masked> {
        let mut lines = VecDeque::new();
        self.machine.read_lines(&self.folder().join(LOG), &mut |line| {
            lines.push_back(clean(line).into_owned());
            lines.drain(..lines.len().saturating_sub(LAST_LINES));
        });
        // As one text, since a private key takes many lines.
        let text = Masked::prose(&Vec::from(lines).join("\n"));
        text.lines().map(|line| Masked::new(line).clipped(200)).collect()
    }

    /// A temporary file's name would mean nothing to the reader.
    fn name_reports(&self, run: &mut Run) {
        let name = format!("{}, attempt {}", self.name(), self.attempts.len() + 1);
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
