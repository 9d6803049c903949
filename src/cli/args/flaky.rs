//! The flags of `flaky`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{HistoryArgs, OutputArgs, ReadArgs};
use crate::app::FlakyRequest;
use crate::config::Paths;

#[derive(Debug, Args)]
pub struct RunsArgs {
    /// Successive runs: a file or a directory each, or a folder that record wrote
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// All runs tested the same code, so any mix of results is flaky
    #[arg(long)]
    same_commit: bool,
    #[command(flatten)]
    history: HistoryArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl RunsArgs {
    pub fn request(&self) -> FlakyRequest {
        FlakyRequest {
            path_glob: Paths(self.paths.clone()),
            same_commit: self.same_commit,
            min_runs: self.history.min_runs,
            order: self.history.order,
            last: self.history.last,
            history_branch: self.history.history_branch.clone(),
            variant: self.read.variant.clone(),
            repeats: self.read.repeats,
        }
    }
}

#[derive(Debug, Args)]
pub struct FlakyArgs {
    #[command(flatten)]
    pub runs: RunsArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List every test, the stable ones too
    #[arg(long)]
    pub all: bool,
}
