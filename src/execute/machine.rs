//! The real processes, files and variables.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{Exit, Job, Show};
use super::runner_command::RunnerCommand;
use crate::input::Workspace;
use crate::runners::driver::{Machine, Options};

const TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// The world outside, which tests replace.
pub trait Executor: Sync {
    /// An error means that the command could not be started.
    fn execute(&self, job: Job) -> std::io::Result<Exit>;

    fn is_told_to_stop(&self) -> bool;

    fn variable(&self, name: &str) -> Option<String>;

    /// For a runner that was met: stops the command that started it, so that no later step runs.
    fn end_command(&self) {}

    /// Tells the user what happens next.
    fn say(&self, message: &str);

    /// Tells the user of something in the request that has no effect.
    fn warn(&self, message: &str);
}

/// Where the user's command runs.
pub trait CommandExecutor: Executor {
    /// As `execute`, but `meet` takes over each runner that the job starts.
    fn execute_and_meet(&self, job: Job, options: Options, meet: &Meet) -> std::io::Result<Exit>;
}

/// Runs a runner in its place, which the executor stands for, and returns the code that it is to exit with.
pub type Meet<'a> = dyn Fn(Start, &dyn Executor) -> i64 + Sync + 'a;

/// A command is about to start a runner.
pub struct Start {
    pub command: RunnerCommand,
    pub directory: PathBuf,
    pub process_id: u32,
}

pub struct RealMachine<'a> {
    pub workspace: Workspace,
    pub executor: &'a dyn Executor,
}

impl Machine for RealMachine<'_> {
    fn working_directory(&self) -> &Path {
        &self.workspace.dir
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.executor.variable(name)
    }

    fn read(&self, file: &Path) -> Option<String> {
        self.workspace.read_text(file).ok()
    }

    fn read_lines(&self, file: &Path, take: &mut dyn FnMut(&str)) {
        let Ok(file) = fs::File::open(self.workspace.dir.join(file)) else { return };
        for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
            take(&String::from_utf8_lossy(&line));
        }
    }

    fn ask(&self, words: &[String]) -> Option<String> {
        let folder = tempfile::Builder::new().prefix("mcp-qa-").tempdir().ok()?;
        let answer = folder.path().join("answer");
        let (timeout, show) = (Some(TIME_TO_ANSWER), Show::InFile(answer.clone()));
        let job = Job { timeout, show, ..Job::new(words.to_vec(), &self.workspace.dir) };
        (self.executor.execute(job).ok()?.code == 0).then(|| self.read_large(&answer))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.workspace.dir.join(folder)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort_unstable();
        paths
    }
}
