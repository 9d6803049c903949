//! The flags of `gate`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::{HistoryArgs, OutputArgs, ReadArgs, one_of};
use crate::app::GateRequest;
use crate::config::{AskedExcuse, Paths, Settings};
use crate::model::{Code, Rate};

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
    #[command(flatten)]
    read: ReadArgs,
    /// The config file [default: mcp-qa.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no config file
    #[arg(long)]
    no_config: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    evidence: EvidenceArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Also write annotations, a step summary and outputs; auto looks at GITHUB_ACTIONS
    #[arg(long, value_name = "SYSTEM", default_value = "auto", help_heading = "Output")]
    pub ci: Ci,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
struct RuleArgs {
    /// Fail if more than N tests failed and are not excused [default: 0]
    #[arg(long, value_name = "N")]
    max_failures: Option<usize>,
    /// Fail if the share of flaky tests is above R [default: 0 for successive runs]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    max_flaky_rate: Option<Rate>,
    /// Fail if the share of passes is below R; replaces the default --max-failures
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    min_pass_rate: Option<Rate>,
    /// Fail if fewer than N tests were executed
    #[arg(long, value_name = "N")]
    min_tests: Option<usize>,
    /// Fail if fewer than N of the matched files or directories hold a test
    #[arg(long, value_name = "N")]
    min_parts: Option<usize>,
    /// Fail if more than N tests were skipped
    #[arg(long, value_name = "N")]
    max_skipped: Option<usize>,
    /// Fail if more than N tests passed only on retry
    #[arg(long, value_name = "N")]
    max_retried: Option<usize>,
    /// Fail if more than N tests of the baseline are absent
    #[arg(long, value_name = "N")]
    max_missing: Option<usize>,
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
    /// The test runner's exit code: some failures leave no trace in a report; repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_code: Vec<i64>,
    /// Reports from running the failures again on the same code; repeatable, in order
    #[arg(long, value_name = "PATH")]
    rerun: Vec<PathBuf>,
    /// The run to compare with, usually the target branch's; repeatable
    #[arg(long, value_name = "PATH")]
    baseline: Option<Vec<PathBuf>>,
    /// Earlier runs, as reports or a folder that record wrote; repeatable
    #[arg(long, value_name = "PATH")]
    history: Option<Vec<PathBuf>>,
    #[command(flatten)]
    past: HistoryArgs,
    /// The judged run's own branch [default: from the CI]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
}

impl GateArgs {
    pub fn request(&self) -> GateRequest {
        let Self { rules, evidence, read, .. } = self;
        GateRequest {
            path: Paths(self.paths.clone()),
            one_run: self.one_run,
            runs: self.runs,
            exit_code: evidence.exit_code.clone(),
            rerun: Paths(evidence.rerun.clone()),
            branch: evidence.branch.clone(),
            config: self.config.clone(),
            no_config: self.no_config,
            settings: Settings {
                max_failures: rules.max_failures,
                max_flaky_rate: rules.max_flaky_rate,
                min_pass_rate: rules.min_pass_rate,
                min_tests: rules.min_tests,
                min_parts: rules.min_parts,
                max_skipped: rules.max_skipped,
                max_retried: rules.max_retried,
                max_missing: rules.max_missing,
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
            },
        }
    }
}
