//! The flags of `run`, `hunt` and `diagnose`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::gate::JudgeArgs;
use super::shared::{Format, OutputArgs, one_of};
use crate::commands::{DiagnoseRequest, HuntRequest, RunRequest};
use crate::execute::{CommandRequest, Conditions};
use crate::model::{Confirm, Positive};
use crate::runners;
use crate::strategies::Hunt;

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
    /// Rerun nothing if more than N tests failed, besides quarantined ones
    #[arg(long, value_name = "N", default_value = "20")]
    rerun_limit: usize,
    /// Execute each test that the history does not know N more times, and fail if it fails once
    #[arg(long, value_name = "N")]
    try_new: Option<usize>,
    #[command(flatten)]
    command: CommandArgs,
    #[command(flatten)]
    pub judge: JudgeArgs,
}

#[derive(Debug, Args)]
pub struct HuntArgs {
    /// How often to run the command
    #[arg(long, value_name = "N", default_value = "10")]
    times: Positive,
    /// Run just this test; repeat it for more, in their order
    #[arg(long, value_name = "TEST")]
    only: Vec<String>,
    /// Give each run another order
    #[arg(long)]
    shuffle: bool,
    /// Fix the order, and the hash and random seeds
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Run the tests in this time zone, such as Asia/Tokyo
    #[arg(long, value_name = "NAME", value_parser = time_zone)]
    time_zone: Option<String>,
    /// Keep every core busy while the tests run
    #[arg(long)]
    busy: bool,
    /// Exit with 1 if a test fails, or one that is named does not execute
    #[arg(long)]
    check: bool,
    /// Add the runs to this history folder, as evidence about tests but not as builds
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    command: CommandArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List every test, the stable ones too
    #[arg(long)]
    pub all: bool,
}

#[derive(Debug, Args)]
pub struct DiagnoseArgs {
    /// Its id, its runner's name for it, or a part of either
    test: String,
    /// Stop after this time, with what is known so far
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    budget: Duration,
    /// Look for the failures that these earlier runs hold, and not for just any; repeatable
    #[arg(long, value_name = "PATH")]
    history: Vec<PathBuf>,
    /// The matrix leg whose recorded runs those are
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    #[command(flatten)]
    command: CommandArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl DiagnoseArgs {
    pub fn request(&self) -> DiagnoseRequest {
        DiagnoseRequest {
            test: self.test.clone(),
            command: self.command.request(&self.output),
            budget: self.budget,
            history: self.history.clone(),
            variant: self.variant.clone(),
        }
    }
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
        (gate.settings.confirm, gate.settings.try_new) = (self.confirm, self.try_new);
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
        // Conditions are copied for each attempt, and this one lasts as long as the process.
        let time_zone = self.time_zone.clone().map(|name| &*name.leak());
        let conditions = Conditions { time_zone, is_busy: self.busy, ..Conditions::default() };
        HuntRequest {
            command: self.command.request(&self.output),
            hunt: Hunt {
                times: self.times.get(),
                seed: self.seed,
                shuffles: self.shuffle,
                checks: self.check,
                conditions,
            },
            only: self.only.clone(),
            record: self.record.clone(),
            is_for_page: self.output.has(Format::Html),
        }
    }
}

/// A zone that the system lacks would silently be UTC.
fn time_zone(name: &str) -> Result<String, &'static str> {
    let zones = Path::new("/usr/share/zoneinfo");
    let is_known = !zones.is_dir() || zones.join(name).is_file();
    is_known
        .then(|| name.to_owned())
        .ok_or("expected a zone of /usr/share/zoneinfo, such as Asia/Tokyo")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds, more than 0")
}
