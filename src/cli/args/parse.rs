//! The flags of `parse`.

use std::path::PathBuf;

use clap::Args;

use super::shared::{OutputArgs, ReadArgs};
use crate::commands::ParseRequest;
use crate::config::Paths;

#[derive(Debug, Args)]
pub struct ParseArgs {
    /// Files, directories, globs, or - for standard input; all are one run [default: the newest recorded build]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl ParseArgs {
    pub fn request(&self) -> ParseRequest {
        ParseRequest {
            path: Paths(self.paths.clone()),
            repeats: self.read.repeats,
            variant: self.read.variant.clone(),
        }
    }
}
