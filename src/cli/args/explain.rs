//! The flags of `explain`.

use clap::Args;

use super::flaky::RunsArgs;
use super::shared::OutputArgs;
use crate::commands::ExplainRequest;

#[derive(Debug, Args)]
pub struct ExplainArgs {
    /// A test's id, its runner's name for it, or a part of either that matches only one test
    test: String,
    #[command(flatten)]
    runs: RunsArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl ExplainArgs {
    pub fn request(&self) -> ExplainRequest {
        ExplainRequest { test: self.test.clone(), runs: self.runs.request() }
    }
}
