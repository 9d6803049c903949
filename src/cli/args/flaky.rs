//! The flags of `flaky` and `health`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{ConfigArgs, Format, HistoryArgs, OutputArgs, ReadArgs, one_of};
use crate::analysis::Class;
use crate::commands::{FlakyRequest, HealthRequest, RunsRequest};

#[derive(Debug, Args)]
pub struct RunsArgs {
    /// Successive runs: a file or a directory each, or a history folder [default: the config's history, else .mcp-qa]
    #[arg(value_name = "PATH")]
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
    pub fn request(&self) -> RunsRequest {
        RunsRequest {
            same_commit: self.same_commit,
            ..self.history.request(&self.paths, &self.read)
        }
    }
}

#[derive(Debug, Args)]
pub struct FlakyArgs {
    #[command(flatten)]
    runs: RunsArgs,
    /// List only the tests of this class; repeatable
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Class>())]
    class: Vec<Class>,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List every test, the stable ones too
    #[arg(long)]
    pub all: bool,
}

impl FlakyArgs {
    pub fn request(&self) -> FlakyRequest {
        FlakyRequest {
            runs: self.runs.request(),
            class: self.class.clone(),
            config: self.config.choice(),
            is_for_page: self.output.has(Format::Html),
        }
    }
}

#[derive(Debug, Args)]
pub struct HealthArgs {
    #[command(flatten)]
    runs: RunsArgs,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl HealthArgs {
    pub fn request(&self) -> HealthRequest {
        HealthRequest {
            runs: self.runs.request(),
            config: self.config.choice(),
            is_for_page: self.output.has(Format::Html),
        }
    }
}
