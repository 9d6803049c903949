//! The flags of `record`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{BuildArgs, OutputArgs, ReadArgs};
use crate::commands::RecordRequest;
use crate::model::Positive;

#[derive(Debug, Args)]
pub struct RecordArgs {
    /// Files, directories, globs, or - for standard input; all are one run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The history folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// The test runner's exit code, so that the recording knows how the run ended; repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_code: Vec<i64>,
    /// Reports from running the failures again; repeatable, in order
    #[arg(long, value_name = "PATH")]
    rerun: Vec<PathBuf>,
    /// Keep only the newest N runs of this branch and variant
    #[arg(long, value_name = "N")]
    keep: Option<Positive>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl RecordArgs {
    pub fn request(&self) -> RecordRequest {
        RecordRequest {
            paths: self.paths.clone(),
            into: self.into.clone(),
            rerun: self.rerun.clone(),
            repeats: self.read.repeats,
            variant: self.read.variant.clone(),
            build: self.build.given(),
            exit_code: self.exit_code.clone(),
            keep: self.keep,
        }
    }
}
