//! The real processes, files and variables.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{Exit, Job, Show};
use crate::input::Workspace;
use crate::runners::driver::Machine;

const TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// The world outside, which tests replace.
pub trait Executor {
    /// An error means that the command could not be started.
    fn execute(&self, job: Job) -> std::io::Result<Exit>;

    fn is_told_to_stop(&self) -> bool;

    fn variable(&self, name: &str) -> Option<String>;

    /// Tells the user what happens next.
    fn say(&self, message: &str);

    /// Tells the user of something in the request that has no effect.
    fn warn(&self, message: &str);
}

pub struct RealMachine<'a> {
    pub workspace: &'a Workspace,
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
        let job = Job {
            words,
            variables: &[],
            directory: &self.workspace.dir,
            timeout: Some(TIME_TO_ANSWER),
            show: Show::InFile(answer.clone()),
            listen: None,
            reprint: None,
        };
        (self.executor.execute(job).ok()?.code == 0).then(|| self.read_large(&answer))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.workspace.dir.join(folder)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort_unstable();
        paths
    }
}
