//! The flags of `record`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{OutputArgs, ReadArgs};
use crate::app::{Identity, RecordRequest};
use crate::model::Positive;

#[derive(Debug, Args)]
pub struct RecordArgs {
    /// Files, directories, globs, or - for standard input; all are one run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The history folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// Reports from running the failures again; repeatable, in order
    #[arg(long, value_name = "PATH")]
    rerun: Vec<PathBuf>,
    /// Keep only the newest N runs of each variant
    #[arg(long, value_name = "N")]
    keep: Option<Positive>,
    /// The commit that was tested
    #[arg(long, value_name = "HASH")]
    commit: Option<String>,
    /// The branch that was tested
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// The build; recordings with the same id and attempt are one run
    #[arg(long, value_name = "ID")]
    run_id: Option<String>,
    /// Which attempt at the build this is, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    attempt: Option<u32>,
    #[command(flatten)]
    read: ReadArgs,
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
            identity: Identity {
                commit: self.commit.clone(),
                branch: self.branch.clone(),
                run_id: self.run_id.clone(),
                attempt: self.attempt,
            },
            keep: self.keep,
        }
    }
}
