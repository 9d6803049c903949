//! One start of a runner as a suite that can be run: starting it again, and reading what it wrote.

use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::time::SystemTime;
use std::{fs, io};

use foldhash::HashMap;

use super::assignments::learn_secrets;
use super::attempts::{Attempts, Finished, LOG, Surroundings, sources, unwritten, write_files};
use super::checkout_copy::copy_checkout;
use super::conditions::{self, fresh_folder};
use super::folder_in_ids::add_to_ids;
use super::fresh::Stamps;
use super::interface::{Error, Results, Selection, Tests};
use super::kept::{Kept, copy_file};
use super::machine::{Executor, RealMachine, Start};
use super::own_command::own_command;
use super::process::{Exit, Job, Show};
use super::runner_command::RunnerCommand;
use super::wording::{endless, no_scratch, not_started};
use super::wrapper_coverage::WrapperCoverage;
use crate::assemble::fold_retries;
use crate::input::Workspace;
use crate::model::{AttemptKind, Code, Ids, Mark, Problem, Run, Selector, TestId};
use crate::runners::driver::{
    Abilities, AttemptContext, Ended, Launch, Listen, Machine, Obstacle, Options, OwnCommand,
    Place, RESULTS, Review, WithoutTests,
};
use crate::text::tidy_path;

/// How the name of a report starts that a hook has taken from a cache.
const CACHED: &str = "cached-";

pub struct Invocation<'a> {
    command: RunnerCommand,
    /// What its reports are called after.
    name: String,
    executor: &'a dyn Executor,
    around: Surroundings<'a>,
    /// The path to its folder from mcp-qa's, if it lies below that. Empty for the same folder.
    below: Option<String>,
    attempts: Attempts<'a>,
    /// The user's reports and coverage files from the first attempt, and their copies once there are any.
    own_files: Vec<PathBuf>,
    kept: Option<io::Result<Kept>>,
    coverage: Option<WrapperCoverage>,
    began: SystemTime,
    /// As in the first review that has them.
    arguments_without_tests: Option<Vec<String>>,
    failed: HashMap<TestId, Selector>,
}

impl Tests for Invocation<'_> {
    fn check(&self, selection: Selection, options: Options) -> Result<(), Obstacle> {
        let (machine, folder) = (&self.machine(), &self.attempts.folder());
        self.command.launch(selection.only(), AttemptContext { machine, folder, options }).map(drop)
    }

    fn abilities(&self) -> Abilities {
        self.command.driver.abilities
    }

    fn own_command(&self, tests: &[Selector]) -> Option<String> {
        let request = OwnCommand {
            arguments: self.command.arguments.clone(),
            without_tests: self.arguments_without_tests.as_deref(),
            tests,
            directory: self.attempts.directory(),
        };
        own_command(self.around.words, &self.command, request)
    }

    fn run(&mut self, selection: Selection, options: Options) -> Result<Results, Error> {
        if let Some((Place::Checkout, number)) = options.conditions.fresh {
            return self.run_in_copy(number, selection, options);
        }
        if options.is_rerun() && self.kept.is_none() {
            let copies = self.attempts.scratch.path().join("kept");
            self.kept = Some(Kept::copy(&self.own_files, self.attempts.directory(), &copies));
        }
        let (machine, folder) = (&self.machine(), &self.attempts.folder());
        let context = AttemptContext { machine, folder, options };
        let launch = self.command.launch(selection.only(), context).map_err(|obstacle| {
            let cause = format!("{} cannot be driven, because {obstacle}", self.runner());
            Error::new(cause, "Give --report with the path of a report that it writes.")
        })?;
        match options.kind {
            AttemptKind::First => self.coverage = WrapperCoverage::note(machine),
            AttemptKind::Confirm => self.coverage.iter().for_each(|it| it.forget_attempts(machine)),
            AttemptKind::Narrow | AttemptKind::Measure => {}
        }
        let before = self.attempts.reports.stamps(&launch.reports)?;
        let mut exit = self.start(&launch, context)?;
        let (mut run, review, wrote_report) = self.read(&launch, &before, &exit, context);
        exit.code = self.command.own_exit_code(exit.code, &review);
        let last_lines = self.attempts.last_lines(self.executor);
        self.attempts.end(&self.name, &mut run, (options.kind, &launch.words()), &exit);
        self.place(&mut run, &review);
        let failed =
            run.cases().zip(&review.selectors).filter(|(case, _)| case.mark() >= Mark::Retried);
        self.failed.extend(failed.filter_map(|(case, test)| Some((case.id, test.clone()?))));
        self.arguments_without_tests =
            self.arguments_without_tests.take().or(review.arguments_without_tests);
        if !options.is_rerun() {
            self.own_files = review.own_files;
        }
        let is_empty = wrote_report && run.cases().next().is_none();
        if let WithoutTests::Fails { own_code } = self.command.driver.without_tests {
            run.info.may_be_empty |= is_empty && exit.code == 0;
            // The command decides whether that is a failure, as in `pytest -m slow || [ $? = 5 ]`.
            exit.code *= i64::from(!is_empty || own_code != Some(exit.code));
        }
        run.info.may_be_empty |= review.may_be_empty;
        Ok(Results {
            run,
            exit_code: exit.code,
            time: exit.time,
            completion: review.completion,
            selectors: review.selectors,
            wrote_report,
            is_driven: true,
            last_lines,
        })
    }

    fn watch_checkout(&mut self) {
        self.attempts.watch_checkout();
    }

    fn changed_file(&self, failures: &[&str]) -> Option<String> {
        self.attempts.changed_file(failures, &self.own_files, self.executor)
    }

    fn ids(&self) -> MutexGuard<'_, Ids> {
        self.around.reader.ids()
    }

    fn is_told_to_stop(&self) -> bool {
        self.executor.is_told_to_stop()
    }

    fn say(&self, message: &str) {
        match self.below.as_deref() {
            Some("") => self.executor.say(message),
            _ => self.executor.say(&format!("{}: {message}", self.shown_directory())),
        }
    }
}

impl<'a> Invocation<'a> {
    /// `number` counts the command's invocations from 0.
    pub fn new(
        (number, start): (usize, Start),
        executor: &'a dyn Executor,
        around: Surroundings<'a>,
    ) -> Result<Self, Error> {
        let Start { command, directory, .. } = start;
        learn_secrets(&command.arguments.words());
        if let Some(flag) = command.endless_flag() {
            return Err(endless(command.driver.name, flag));
        }
        let [ours, theirs] = [&around.workspace.dir, &directory].map(|path| real(path));
        let below = theirs.strip_prefix(ours).ok().map(|path| tidy_path(&path.to_string_lossy()));
        let workspace = Workspace { dir: directory, ..around.workspace.clone() };
        let attempts = Attempts::new(workspace, around)?;
        let name = match number {
            0 => command.driver.name.into(),
            _ => format!("{}, invocation {}", command.driver.name, number + 1),
        };
        Ok(Self {
            command,
            name,
            executor,
            around,
            below,
            attempts,
            own_files: Vec::new(),
            kept: None,
            coverage: None,
            began: SystemTime::now(),
            arguments_without_tests: None,
            failed: HashMap::default(),
        })
    }

    /// Puts the user's own files back. Returns the code that the runner is to exit with, which
    /// `may_go_on` with the command or not.
    pub fn finish(mut self, may_go_on: bool) -> (i64, Finished) {
        let data = self.coverage.as_ref().map(|coverage| &*coverage.folder);
        if let Some(Err(error)) = self.kept.take().map(|kept| kept?.except(data).restore()) {
            self.say(&format!("A rerun may have overwritten the runner's own reports: {error}"));
        }
        let (own_code, tests) =
            self.attempts.list.first().map_or((1, 0), |it| (it.exit_code, it.tests));
        let code = match (may_go_on, own_code) {
            (false, 0) => {
                self.say(&format!(
                    "{} exits with 1, since the build as a whole fails",
                    self.runner()
                ));
                1
            }
            (true, 1..) if tests > 0 => self.catch_up(),
            _ => own_code,
        };
        let (runner, directory) = (self.runner(), self.shown_directory());
        let own_command =
            |(id, test): (&TestId, &Selector)| (*id, self.own_command(std::slice::from_ref(test)));
        let own_commands = self.failed.iter().map(own_command).collect();
        let mut finished = Finished { own_commands, ..self.attempts.finish() };
        for attempt in &mut finished.attempts {
            (attempt.runner, attempt.directory) = (Some(runner), directory.as_str().into());
        }
        (code, finished)
    }

    /// Whether a failed test has kept the runner from steps that are still to be taken.
    pub fn has_steps_left(&self) -> bool {
        let has_failed = self.attempts.list.first().is_some_and(|first| first.exit_code != 0);
        has_failed && self.with_steps_left(|_, _| ()).is_some()
    }

    /// Makes the attempt in a copy of the checkout, as an invocation of its own.
    fn run_in_copy(
        &self,
        number: usize,
        selection: Selection,
        mut options: Options,
    ) -> Result<Results, Error> {
        let uncopied =
            |why: String| Error::new(format!("the checkout cannot be copied: {why}"), "");
        let below =
            self.below.as_ref().ok_or_else(|| uncopied("the runner starts outside it".into()))?;
        let checkout = real(&self.around.workspace.dir);
        let copy = fresh_folder(&real(self.attempts.scratch.path()), number);
        if !copy.exists() {
            copy_checkout(&checkout, &copy, self.began)
                .map_err(|error| uncopied(error.to_string()))?;
        }
        let [old, new] = [&checkout, &copy].map(|folder| folder.join("").display().to_string());
        let moved = |text: &str| text.replace(&old, &new);
        // A program that was built into the checkout is not in the copy.
        let command = self
            .command
            .map(|word| if Path::new(&moved(word)).exists() { moved(word) } else { word.into() });
        let (start, workspace) =
            (Start { command, directory: copy.join(below), process_id: 0 }, Workspace::at(copy));
        let around = Surroundings { workspace: &workspace, ..self.around };
        let tests = selection
            .only()
            .map(|tests| Vec::from_iter(tests.iter().map(|it| it.map_paths(moved))));
        options.conditions.fresh = None;
        let selection = tests.as_deref().map_or(Selection::All, Selection::Only);
        let mut results =
            Invocation::new((0, start), self.executor, around)?.run(selection, options)?;
        for test in results.selectors.iter_mut().flatten() {
            *test = test.map_paths(|text| text.replace(&new, &old));
        }
        Ok(results)
    }

    /// Does what the runner would have done after its tests, had they passed at once.
    fn catch_up(&self) -> i64 {
        let code = self.with_steps_left(|launch, context| {
            self.say("The tests are let through, so the steps after them are run now");
            self.start(&Launch { listen: Listen::Nothing, ..launch }, context)
                .map_or(1, |exit| exit.code)
        });
        code.unwrap_or(0)
    }

    fn with_steps_left<T>(&self, take: impl FnOnce(Launch, AttemptContext) -> T) -> Option<T> {
        let (machine, folder) = (&self.machine(), &self.attempts.folder());
        let context = AttemptContext { machine, folder, options: Options::default() };
        let mut launch = self.command.launch(None, context).ok()?;
        (self.command.driver.after_tests)(&mut launch, context).then(|| take(launch, context))
    }

    fn runner(&self) -> &'static str {
        self.command.driver.name
    }

    fn shown_directory(&self) -> String {
        match self.below.as_deref() {
            Some("") => ".".into(),
            Some(below) => below.into(),
            None => self.attempts.directory().display().to_string(),
        }
    }

    fn machine(&self) -> RealMachine<'a> {
        RealMachine { workspace: self.attempts.reports.workspace.clone(), executor: self.executor }
    }

    fn start(&self, launch: &Launch, context: AttemptContext) -> Result<Exit, Error> {
        let AttemptContext { folder, options, .. } = context;
        fs::create_dir_all(folder.join(RESULTS)).map_err(no_scratch)?;
        write_files(folder, &launch.files).map_err(no_scratch)?;
        if !launch.preparation.is_empty() {
            self.machine().ask(&launch.preparation);
        }
        let variables = launch.variables.iter();
        let mut job = Job {
            variables: variables
                .map(|(name, value)| ((*name).into(), Some(value.clone())))
                .collect(),
            listen: launch.console(context).map(|file| (launch.listen, file)),
            ..Job::new(launch.words(), self.attempts.directory())
        };
        if options.kind == AttemptKind::First {
            // It is within the time of the command that started it.
            job.prints = launch.prints.clone();
        } else {
            job.timeout = self.around.timeout.into_iter().chain(options.time_limit).min();
            // A later step may read the runner's standard output, and expects one run there.
            job.show = if options.is_quiet {
                Show::InFile(folder.join(LOG))
            } else {
                Show::OnStandardError
            };
        }
        let _load = conditions::apply(
            options.conditions,
            &mut job,
            self.attempts.scratch.path(),
            self.executor,
        )
        .map_err(no_scratch)?;
        self.executor.execute(job).map_err(|error| not_started(&launch.start, &error))
    }

    /// The attempt's run with all its problems, its review, and whether it wrote a report.
    fn read(
        &mut self,
        launch: &Launch,
        before: &Stamps,
        exit: &Exit,
        context: AttemptContext,
    ) -> (Run, Review, bool) {
        let completed = self.complete_files(launch, context, exit);
        let (run, mut missing) = self.attempts.read(&launch.reports, before, exit);
        missing.extend(completed.err().map(unwritten));
        let (wrote_report, mut run) = (run.is_some(), run.unwrap_or_default());
        finish_reports(&mut run, launch, exit, context);
        for file in self.attempts.reports.written.iter().filter(|_| launch.removes_reports) {
            // The folder goes too, if it was made for that file alone.
            let _ =
                fs::remove_file(file).and_then(|()| file.parent().map_or(Ok(()), fs::remove_dir));
        }
        let ids = self.ids();
        let mut review = self.command.review(Ended {
            context,
            launch,
            exit_code: exit.code,
            run: &run,
            ids: &ids,
        });
        let without =
            Some(self.command.driver.without_tests).filter(|_| exit.code == 0 && !wrote_report);
        let is_unseen = without == Some(WithoutTests::MayBeUnseen) && review.problems.is_empty();
        if (review.is_idle || is_unseen) && !self.around.demands_results {
            let message =
                format!("mcp-qa saw no test of {}, so only its exit code counts", self.runner());
            review.problems.push(Problem::new(Code::NoResults, message));
            review.may_be_empty = true;
        } else if !wrote_report && without != Some(WithoutTests::WritesNothing) {
            missing.push(format!("{} left no results: look in its log for a crash", self.runner()));
        }
        self.attempts.add_problems(&mut run, exit, missing, std::mem::take(&mut review.problems));
        (run, review, wrote_report)
    }

    /// Writes what a driver makes of the runner's output, and gives the user the report that they asked for.
    fn complete_files(
        &self,
        launch: &Launch,
        context: AttemptContext,
        exit: &Exit,
    ) -> io::Result<()> {
        let translated =
            self.command.driver.translate.map(|translate| translate(context, launch, exit.code));
        write_files(context.folder, &translated.unwrap_or_default())?;
        match &launch.copy {
            Some((ours, theirs)) if !context.options.is_rerun() && ours.exists() => {
                copy_file(ours, &self.attempts.directory().join(theirs))
            }
            _ => Ok(()),
        }
    }

    /// Makes the run's paths and ids start at mcp-qa's folder. A report's path is how the files that its
    /// failures name are found.
    fn place(&self, run: &mut Run, review: &Review) {
        let root =
            review.root.as_ref().map(|(root, _)| real(&self.attempts.directory().join(root)));
        let ours = real(&self.around.workspace.dir);
        let root_below = root.as_ref().and_then(|root| root.strip_prefix(&ours).ok());
        let folder = root_below.map_or(self.shown_directory().into(), Path::to_owned);
        if !["", "."].map(Path::new).contains(&&*folder) {
            for problem in &mut run.problems {
                problem.report.get_or_insert(self.runner().into());
            }
            sources(run)
                .for_each(|source| *source = tidy_path(&folder.join(&source).to_string_lossy()));
        }
        if let Some((_, separator)) = &review.root {
            let is_root = root == Some(real(self.attempts.directory()));
            let below = self.below.iter().filter(|below| is_root && !below.is_empty());
            let prefix =
                String::from_iter(below.map(|below| format!("{below}/").replace('/', separator)));
            add_to_ids(run, &prefix, self.around.reader);
        }
    }
}

/// Adds what the reports themselves do not say.
fn finish_reports(run: &mut Run, launch: &Launch, exit: &Exit, context: AttemptContext) {
    let has_time = run.seconds().is_some();
    for (index, report) in run.reports.iter_mut().enumerate() {
        let is_cached =
            report.source.starts_with(&*context.results().join(CACHED).to_string_lossy());
        report.scopes.iter_mut().for_each(|scope| scope.is_cached |= is_cached);
        if launch.has_own_reruns {
            fold_retries(report);
        }
        if !has_time && index == 0 {
            report.seconds = Some(exit.time.as_secs_f64());
        }
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.to_owned())
}
