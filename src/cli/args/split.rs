//! The flags of `split`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{HistoryArgs, OutputArgs, ReadArgs};
use crate::commands::SplitRequest;
use crate::model::Positive;

#[derive(Debug, Args)]
#[command(mut_arg("min_runs", |flag| flag.hide(true)))]
pub struct SplitArgs {
    /// The test files, directories, packages or classes to deal out
    #[arg(required = true, value_name = "UNIT")]
    units: Vec<String>,
    /// How many shards there are
    #[arg(long, value_name = "N")]
    shards: Positive,
    /// In place of the table, print this shard's units, one on each line; counts from 1
    #[arg(long, value_name = "I")]
    index: Option<Positive>,
    /// Earlier runs, as reports or a history folder; repeatable [default: the config's history, else .mcp-qa]
    #[arg(long, value_name = "PATH")]
    history: Vec<PathBuf>,
    #[command(flatten)]
    past: HistoryArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl SplitArgs {
    pub fn request(&self) -> SplitRequest {
        SplitRequest {
            units: self.units.clone(),
            shards: self.shards,
            index: self.index,
            history: self.past.request(&self.history, &self.read),
        }
    }
}
