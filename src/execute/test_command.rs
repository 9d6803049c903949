//! The user's command as a suite that can be run. It is started as it is.
//!
//! Its results are the reports that the user names, or else one test that stands for all of it. Once it
//! has started a runner, that runner's invocation has the results, and the command is not repeated.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::assignments::learn_secrets;
use super::attempts::{Attempts, Finished, LOG, Surroundings};
use super::conditions;
use super::fresh::Stamps;
use super::interface::{Error, Results, Selection, Tests};
use super::machine::{CommandExecutor, Executor, Meet, Start};
use super::process::{Exit, Job, Show};
use super::wording::{no_results, no_scratch, not_started, shown};
use crate::model::{Attempt, Case, Completion, Fault, Ids, Outcome, Report, Run, Scope};
use crate::runners::driver::{CONSOLE, Listen, Obstacle, Options, Place};
use crate::runners::go::{data_race, says_data_race};
use crate::text::brief;

#[derive(Debug, Default)]
pub struct CommandRequest {
    pub words: Vec<String>,
    /// A runner that it must start.
    pub runner: Option<String>,
    /// Where it writes its reports, or `-` for its standard output. With any, no runner is met.
    pub reports: Vec<PathBuf>,
    /// For each attempt.
    pub timeout: Option<Duration>,
    /// Standard output is for the answer alone.
    pub keeps_output_clean: bool,
}

pub struct TestCommand<'a> {
    request: &'a CommandRequest,
    executor: &'a dyn CommandExecutor,
    meet: &'a Meet<'a>,
    attempts: Attempts<'a>,
    /// How its latest attempt ended.
    pub exit: Exit,
    /// Its latest attempt started a runner.
    has_met: bool,
}

impl Tests for TestCommand<'_> {
    fn check(&self, selection: Selection, options: Options) -> Result<(), Obstacle> {
        Err(match selection {
            _ if matches!(options.conditions.fresh, Some((Place::Checkout, _))) => {
                "the command may leave its folder"
            }
            _ if self.has_met => "the command has gone on to its tests",
            _ if self.exit.took_input => "the command has read its standard input",
            Selection::All => return Ok(()),
            Selection::Only(_) if self.request.reports.is_empty() => {
                "the command started no runner that mcp-qa knows"
            }
            Selection::Only(_) => "--report gives no way to select tests",
        }
        .into())
    }

    fn run(&mut self, _: Selection, options: Options) -> Result<Results, Error> {
        let (request, folder) = (self.request, self.attempts.folder());
        let path =
            |path: &PathBuf| if is_output(path) { folder.join(CONSOLE) } else { path.clone() };
        let paths = Vec::from_iter(request.reports.iter().map(path));
        let before = self.attempts.reports.stamps(&paths)?;
        let has_named_runner = self.start(options)?;
        let mut results = match paths.is_empty() {
            true => self.as_one_test(options, has_named_runner),
            false => self.read(&paths, &before, options),
        };
        results.last_lines = self.attempts.last_lines(self.executor);
        self.attempts.end(
            "the command",
            &mut results.run,
            (options.kind, &request.words),
            &self.exit,
        );
        // Its invocations list their own attempts.
        if self.has_met {
            self.attempts.list.pop();
        }
        results.run.info.source = shown(&request.words);
        Ok(results)
    }

    fn watch_checkout(&mut self) {
        self.attempts.watch_checkout();
    }

    fn changed_file(&self, failures: &[&str]) -> Option<String> {
        self.attempts.changed_file(failures, &[], self.executor)
    }

    fn ids(&self) -> MutexGuard<'_, Ids> {
        self.attempts.reports.reader.ids()
    }

    fn is_told_to_stop(&self) -> bool {
        self.executor.is_told_to_stop()
    }

    fn say(&self, message: &str) {
        self.executor.say(message);
    }
}

impl<'a> TestCommand<'a> {
    /// `meet` takes over each runner that the command starts.
    pub fn new(
        request: &'a CommandRequest,
        executor: &'a dyn CommandExecutor,
        meet: &'a Meet<'a>,
        around: Surroundings<'a>,
    ) -> Result<Self, Error> {
        learn_secrets(&request.words);
        if request.words.first().is_none_or(String::is_empty) {
            let advice = "Put it after --, as in: mcp-qa run -- pytest";
            return Err(Error::new("no command was given", advice));
        } else if request.reports.iter().any(|path| path.as_os_str().is_empty()) {
            let advice = "Give the path that the command writes to, or - for its standard output.";
            return Err(Error::new("--report names no file", advice));
        } else if request.runner.is_some() && !request.reports.is_empty() {
            executor.warn("--runner is ignored, since with --report the command is run as it is");
        }
        let attempts = Attempts::new(around.workspace.clone(), around)?;
        Ok(Self { request, executor, meet, attempts, exit: Exit::default(), has_met: false })
    }

    pub fn finish(self) -> Finished {
        self.attempts.finish()
    }

    /// Returns whether it started the runner that the user named, if they named one.
    fn start(&mut self, options: Options) -> Result<bool, Error> {
        let (request, folder, meet) = (self.request, self.attempts.folder(), self.meet);
        fs::create_dir_all(&folder).map_err(no_scratch)?;
        let reads_output = request.reports.iter().any(|path| is_output(path));
        let mut job = Job {
            timeout: request.timeout.into_iter().chain(options.time_limit).min(),
            show: match () {
                _ if options.is_quiet => Show::InFile(folder.join(LOG)),
                _ if request.keeps_output_clean => Show::OnStandardError,
                _ => Show::AsItIs,
            },
            listen: reads_output.then(|| (Listen::Output, folder.join(CONSOLE))),
            // A shell or `xargs` without its input would pass, having run nothing.
            has_input: request.reports.is_empty(),
            waits_for_children: !request.reports.is_empty(),
            ..Job::new(request.words.clone(), self.attempts.directory())
        };
        let _load = conditions::apply(
            options.conditions,
            &mut job,
            self.attempts.scratch.path(),
            self.executor,
        )
        .map_err(no_scratch)?;
        let (has_met, has_named_runner) =
            (AtomicBool::new(false), AtomicBool::new(request.runner.is_none()));
        let meet = |start: Start, executor: &dyn Executor| {
            let is_named = request.runner.as_deref() == Some(start.command.driver.name);
            has_named_runner.fetch_or(is_named, Ordering::Relaxed);
            has_met.store(true, Ordering::Relaxed);
            meet(start, executor)
        };
        let exit = match request.reports.is_empty() {
            true => self.executor.execute_and_meet(job, options, &meet),
            false => self.executor.execute(job),
        };
        self.exit = exit.map_err(|error| not_started(&request.words, &error))?;
        self.has_met = has_met.into_inner();
        Ok(has_named_runner.into_inner())
    }

    fn as_one_test(&self, options: Options, has_named_runner: bool) -> Results {
        let (mut run, code) = (Run::default(), self.exit.code);
        let (mut missing, mut problems) = (Vec::new(), Vec::new());
        if let Some(runner) = self.request.runner.as_ref().filter(|_| !has_named_runner) {
            missing.push(format!(
                "the command did not start {runner} where mcp-qa could meet it: look in its log for a step that \
                 failed earlier. If it is out of reach, as in a container, give --report"
            ));
        // A rerun that gets as far as its tests must still clear the command's own failure.
        } else if !self.has_met || options.is_rerun() {
            run.reports.push(self.report_of_one_test());
            let advice =
                (!self.has_met && !options.is_rerun()).then(|| no_results(&self.request.words));
            problems.extend(advice);
        }
        let has_test = !run.reports.is_empty();
        self.attempts.add_problems(&mut run, &self.exit, missing, problems);
        let hides =
            (has_test && code != 0).then_some("the command may have stopped ahead of its tests");
        // Beside invocations, only they can say whether the code is explained.
        self.results(run, if self.has_met && !has_test { 0 } else { code }, hides)
    }

    fn report_of_one_test(&self) -> Report {
        let (mut ids, scope) =
            (Ids::default(), Scope { classname: "command".into(), ..Scope::default() });
        let (outcome, seconds) = (
            if self.exit.code == 0 { Outcome::Passed } else { Outcome::Failed },
            self.exit.time.as_secs_f64(),
        );
        let mut case = Case::new(
            ids.push(&scope, &brief(&shown(&self.request.words))),
            0,
            outcome,
            Some(seconds),
        );
        if outcome.is_red() {
            let message = format!("the command exited with {}", self.exit.code).into();
            let faults = vec![Fault { message, ..Fault::default() }];
            case.set_attempts(outcome, vec![Attempt::new(outcome, Some(seconds), faults)]);
        }
        let mut report = Report {
            source: "the command".into(),
            cases: vec![case],
            scopes: vec![scope],
            seconds: Some(seconds),
            // It has no bytes by which a history could tell two runs apart.
            digest: self.exit.time.as_nanos() << 32 | u128::from(self.exit.process_id),
            ..Report::default()
        };
        self.ids().adopt(ids).inspect(|numbers| report.renumber(numbers));
        report
    }

    fn read(&mut self, paths: &[PathBuf], before: &Stamps, options: Options) -> Results {
        let (run, mut missing) = self.attempts.read(paths, before, &self.exit);
        let (wrote_report, mut run) = (run.is_some(), run.unwrap_or_default());
        // A rerun need not write again what was green, and clears nothing that it leaves as it was.
        for (path, given) in paths.iter().zip(&self.request.reports) {
            if !(options.is_rerun() && wrote_report) && self.attempts.reports.lacks(path, before) {
                missing.push(format!("the command wrote no report to {}", given.display()));
            }
        }
        // A hunt gives no verdict that an older report could make wrong.
        let mut problems = match options.is_quiet {
            true => Vec::new(),
            false => self.attempts.reports.stale(paths, before, &run),
        };
        // A command that failed may have stopped before their tasks, and a rerun may get to them.
        problems.retain(|_| self.exit.code == 0);
        let shows_race = |fault: &Fault| {
            says_data_race(fault.details.original()) || says_data_race(fault.message.original())
        };
        let has_race =
            run.cases().filter(|case| case.is_red()).flat_map(Case::faults).any(shows_race);
        problems.extend(has_race.then(data_race));
        self.attempts.add_problems(&mut run, &self.exit, missing, problems);
        let has_failure = run.cases().any(Case::is_red);
        let hides =
            has_failure.then_some("with --report, mcp-qa cannot know what it kept from running");
        Results { wrote_report, ..self.results(run, self.exit.code, hides) }
    }

    /// `hides` says why a failure may have kept something from running.
    fn results(&self, run: Run, exit_code: i64, hides: Option<&str>) -> Results {
        Results {
            exit_code,
            time: self.exit.time,
            completion: Completion::Complete.or_left_out(hides),
            selectors: vec![None; run.cases().count()],
            wrote_report: !run.reports.is_empty(),
            is_driven: self.request.reports.is_empty(),
            last_lines: Vec::new(),
            run,
        }
    }
}

fn is_output(path: &Path) -> bool {
    path == Path::new("-")
}
