//! The flags of `run` and `hunt`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::gate::JudgeArgs;
use super::shared::{Format, OutputArgs, one_of};
use crate::commands::{HuntRequest, RunRequest};
use crate::execute::CommandRequest;
use crate::model::{Confirm, Positive};
use crate::runners;

#[derive(Debug, Args)]
struct CommandArgs {
    /// The command that runs the tests
    #[arg(last = true, required = true, value_name = "COMMAND")]
    words: Vec<String>,
    /// Stop an attempt, and all that it started, after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Fail unless the command starts this runner
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(BTreeSet::from_iter(runners::drivers().map(|driver| driver.name))))]
    runner: Option<String>,
    /// For another runner: the file, directory or glob of its report, or - for standard output; repeatable
    #[arg(long, value_name = "PATH")]
    report: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub struct RunArgs {
    /// Run the tests that still fail again, up to N times
    #[arg(long, value_name = "N", default_value = "0")]
    reruns: usize,
    /// Which passes in a rerun the whole command must confirm [default: new, all but known flakes]
    #[arg(long, value_name = "WHICH", value_parser = one_of::<Confirm>())]
    confirm: Option<Confirm>,
    /// Rerun nothing if more than N tests failed
    #[arg(long, value_name = "N", default_value = "20")]
    rerun_limit: usize,
    #[command(flatten)]
    command: CommandArgs,
    #[command(flatten)]
    pub judge: JudgeArgs,
}

#[derive(Debug, Args)]
pub struct HuntArgs {
    /// How often to run the command
    #[arg(long, value_name = "N", default_value = "10")]
    pub times: Positive,
    #[command(flatten)]
    command: CommandArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List every test, the stable ones too
    #[arg(long)]
    pub all: bool,
}

impl CommandArgs {
    fn request(&self, output: &OutputArgs) -> CommandRequest {
        CommandRequest {
            words: self.words.clone(),
            runner: self.runner.clone(),
            reports: self.report.clone(),
            timeout: self.timeout,
            keeps_output_clean: !output.is_table(),
        }
    }
}

impl RunArgs {
    pub fn request(&self) -> RunRequest {
        let mut gate = self.judge.request();
        gate.settings.confirm = self.confirm;
        RunRequest {
            command: self.command.request(&self.judge.output),
            reruns: self.reruns,
            rerun_limit: self.rerun_limit,
            gate,
        }
    }
}

impl HuntArgs {
    pub fn request(&self) -> HuntRequest {
        HuntRequest {
            command: self.command.request(&self.output),
            times: self.times,
            is_for_page: self.output.has(Format::Html),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds, more than 0")
}
