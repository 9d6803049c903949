//! The subcommands and flags of `quarantine`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::flaky::HealthArgs;
use super::shared::OutputArgs;
use crate::commands::{Expiry, QuarantineRequest};
use crate::policy::Quarantine;

#[derive(Debug, Subcommand)]
pub enum QuarantineCommand {
    /// Let a test fail without failing the build, or renew its entry
    Add(AddArgs),
    /// Make a test count again
    Remove(EntryArgs),
    /// Show the entries, with their status if there is a history
    List(HealthArgs),
}

#[derive(Debug, Args)]
pub struct AddArgs {
    /// Why the test may fail
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Who will fix it
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// The last day on which the entry holds, or never [default: in 30 days]
    #[arg(long, value_name = "DATE")]
    expires: Option<Expiry>,
    #[command(flatten)]
    pub entry: EntryArgs,
}

#[derive(Debug, Args)]
pub struct EntryArgs {
    /// A test's id or its runner's name for it, in which * stands for any text
    test: String,
    /// Of the tests that share the id, only that in this suite
    #[arg(long, value_name = "PATTERN")]
    suite: Option<String>,
    /// Only that in this file
    #[arg(long, value_name = "PATTERN")]
    file: Option<String>,
    /// Only that in this report
    #[arg(long, value_name = "PATTERN")]
    report: Option<String>,
    /// The config file to edit [default: mcp-qa.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl AddArgs {
    pub fn request(&self) -> QuarantineRequest {
        let request = self.entry.request();
        let entry =
            Quarantine { reason: self.reason.clone(), owner: self.owner.clone(), ..request.entry };
        QuarantineRequest { entry, expires: self.expires, ..request }
    }
}

impl EntryArgs {
    pub fn request(&self) -> QuarantineRequest {
        let [suite, file, report] = [&self.suite, &self.file, &self.report].map(Clone::clone);
        let entry =
            Quarantine { test: self.test.clone(), suite, file, report, ..Quarantine::default() };
        QuarantineRequest { entry, expires: None, config: self.config.clone() }
    }
}
