//! What `run` and `hunt` are asked, and who starts their processes.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use crate::commands::GateRequest;
use crate::execute::process::{Exit, Job};
use crate::model::Positive;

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

#[derive(Debug, Default)]
pub struct RunRequest {
    pub command: CommandRequest,
    pub reruns: usize,
    /// With more failures than this, nothing is rerun.
    pub rerun_limit: usize,
    /// Without paths, exit codes or reruns.
    pub gate: GateRequest,
}

#[derive(Debug)]
pub struct HuntRequest {
    pub command: CommandRequest,
    pub times: Positive,
    pub is_for_page: bool,
}

/// The world outside, which tests replace.
pub trait Executor {
    /// An error means that the command could not be started.
    fn execute(&self, job: Job) -> io::Result<Exit>;

    fn is_told_to_stop(&self) -> bool;

    fn variable(&self, name: &str) -> Option<String>;

    /// Tells the user what happens next.
    fn say(&self, message: &str);

    /// Tells the user of something in the request that has no effect.
    fn warn(&self, message: &str);
}
