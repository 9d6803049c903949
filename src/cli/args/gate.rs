//! The flags of `gate`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::shared::{BuildArgs, ConfigArgs, HistoryArgs, OutputArgs, ReadArgs, one_of};
use crate::commands::{GateRequest, RecordTo};
use crate::config::{AskedExcuse, Paths, Settings};
use crate::model::{Code, Positive};
use crate::policy::Limits;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Ci {
    Auto,
    Github,
    None,
}

#[derive(Debug, Args)]
pub struct GateArgs {
    /// Files, directories, globs, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The reports are all one run: shards or matrix legs
    #[arg(long)]
    one_run: bool,
    /// The reports are successive runs: judge the latest, and the flaky rate
    #[arg(long)]
    runs: bool,
    /// The test runner's exit code: some failures leave no trace in a report; repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Evidence")]
    exit_code: Vec<i64>,
    /// Reports from running the failures again on the same code; repeatable, in order
    #[arg(long, value_name = "PATH", help_heading = "Evidence")]
    rerun: Vec<PathBuf>,
    #[command(flatten)]
    pub judge: JudgeArgs,
}

/// The flags that `run` has too.
#[derive(Debug, Args)]
pub struct JudgeArgs {
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    evidence: EvidenceArgs,
    /// Also add the run to this history folder, which is the history unless --history is given
    #[arg(long, value_name = "DIR", help_heading = "Recording")]
    pub record: Option<PathBuf>,
    /// Keep only the newest N runs of this branch and variant there
    #[arg(long, value_name = "N", requires = "record", help_heading = "Recording")]
    keep: Option<Positive>,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Also write annotations, a step summary and outputs; auto looks at GITHUB_ACTIONS
    #[arg(long, value_name = "SYSTEM", default_value = "auto", help_heading = "Output")]
    pub ci: Ci,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
struct RuleArgs {
    #[command(flatten)]
    limits: Limits,
    /// Failures not to count; none also turns the quarantine off; repeatable
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = one_of::<AskedExcuse>())]
    excuse: Option<Vec<AskedExcuse>>,
    /// Lower a problem, such as no_tests, to a warning; repeatable
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = one_of::<Code>(), hide_possible_values = true)]
    allow: Option<Vec<Code>>,
    /// Fail on a problem, such as empty_report; repeatable
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = one_of::<Code>(), hide_possible_values = true)]
    deny: Option<Vec<Code>>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Evidence")]
struct EvidenceArgs {
    /// The run to compare with, usually the target branch's; repeatable
    #[arg(long, value_name = "PATH")]
    baseline: Option<Vec<PathBuf>>,
    /// Earlier runs, as reports or a folder that record wrote; repeatable
    #[arg(long, value_name = "PATH")]
    history: Option<Vec<PathBuf>>,
    #[command(flatten)]
    past: HistoryArgs,
}

impl GateArgs {
    pub fn request(&self) -> GateRequest {
        GateRequest {
            path: Paths(self.paths.clone()),
            one_run: self.one_run,
            runs: self.runs,
            exit_code: self.exit_code.clone(),
            rerun: Paths(self.rerun.clone()),
            ..self.judge.request()
        }
    }
}

impl JudgeArgs {
    pub fn request(&self) -> GateRequest {
        let Self { rules, evidence, read, .. } = self;
        GateRequest {
            build: self.build.given(),
            record: self.record.clone().map(|folder| RecordTo { folder, keep: self.keep }),
            config: self.config.choice(),
            limits: rules.limits.clone(),
            settings: Settings {
                history: evidence.history.clone().map(Paths),
                baseline: evidence.baseline.clone().map(Paths),
                last: evidence.past.last,
                history_branch: evidence.past.history_branch.clone(),
                variant: read.variant.clone(),
                min_runs: evidence.past.min_runs,
                order: evidence.past.order,
                repeats: read.repeats,
                excuse: rules.excuse.clone(),
                allow: rules.allow.clone(),
                deny: rules.deny.clone(),
                confirm: None,
                try_new: None,
                mask: Vec::new(),
            },
            ..GateRequest::default()
        }
    }
}
