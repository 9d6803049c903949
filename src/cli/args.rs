//! The flags and their help, and the requests that they make.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use super::gate_args::GateArgs;
use crate::app::{ExplainRequest, FlakyRequest, Identity, ParseRequest, RecordRequest};
use crate::config::Paths;
use crate::model::{Named, Positive};
use crate::runs::{Order, Repeats};

/// A quality gate for CI: reads JUnit XML reports, tells flaky tests from broken ones, and passes
/// or fails a build with reasons.
#[derive(Debug, Parser)]
#[command(
    name = "mcp-qa",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  mcp-qa demo
  pytest --junitxml=report.xml; mcp-qa gate report.xml --exit-code $?
  mcp-qa flaky 'runs/*.xml'

Exit codes: 0 done or passed, 1 the gate failed, 2 could not judge."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour; auto also obeys NO_COLOR
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Output"
    )]
    pub color: ColorChoice,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show the totals, failures, skips and times of one run
    #[command(after_help = "Examples:
  mcp-qa parse report.xml
  mcp-qa parse target/surefire-reports --json
  cat report.xml | mcp-qa parse -")]
    Parse(ParseArgs),
    /// Classify every test over successive runs
    #[command(after_help = "Examples:
  mcp-qa flaky 'runs/*.xml'           a file for each run
  mcp-qa flaky 'runs/*' --last 50     a directory for each run
  mcp-qa flaky repeats --same-commit  one suite, repeated to hunt flakes")]
    Flaky(FlakyArgs),
    /// Pass or fail a build, with reasons
    #[command(after_help = "Examples:
  mcp-qa gate report.xml --exit-code $?
  mcp-qa gate 'shards/*' --one-run --min-parts 4
  mcp-qa gate report.xml --rerun rerun.xml
  mcp-qa gate report.xml --history .mcp-qa --excuse flaky
  mcp-qa gate 'runs/*.xml' --runs --max-flaky-rate 0.05

Exit codes: 0 passed, 1 failed, 2 could not judge.")]
    Gate(Box<GateArgs>),
    /// Show one test, run by run, with its failure messages
    #[command(after_help = "Examples:
  mcp-qa explain test_card_payment 'runs/*.xml'
  mcp-qa explain 'tests.cart::test_total' .mcp-qa --history-branch main")]
    Explain(ExplainArgs),
    /// Add one run to a history folder
    #[command(after_help = "Examples:
  mcp-qa record report.xml --into .mcp-qa --keep 100
  mcp-qa record reports --into .mcp-qa --variant windows --rerun rerun.xml

The commit, branch, run id and attempt come from the CI's variables by default.")]
    Record(RecordArgs),
    /// Serve the commands as MCP tools on standard input and output
    #[command(
        visible_alias = "serve",
        after_help = "Example:
  claude mcp add --transport stdio --scope project mcp-qa -- mcp-qa mcp"
    )]
    Mcp {
        /// Read nothing outside this directory, and start relative paths from it
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
    },
    /// Run parse, flaky and gate on built-in samples
    Demo,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(mcp-qa completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Parses a [`Named`] enum, and lists its names in help and completions.
pub fn one_of<T: Named>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::names()).try_map(|name| T::from_name(&name))
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Markdown,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// How to print the result
    #[arg(long, default_value = "table")]
    pub format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Show at most N entries of each list; JSON is never cut [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

#[derive(Debug, Args)]
pub struct ReadArgs {
    /// What an id repeated in one report is; gotestsum --rerun-fails needs retries [default: separate]
    #[arg(long, value_name = "HOW", value_parser = one_of::<Repeats>())]
    pub repeats: Option<Repeats>,
    /// The matrix leg whose recorded runs these are
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
}

#[derive(Debug, Args)]
pub struct HistoryArgs {
    /// Executions that a test needs before it is classified [default: 3]
    #[arg(long, value_name = "N")]
    pub min_runs: Option<Positive>,
    /// How to order runs [default: time if every run has one, else path]
    #[arg(long, value_name = "BY", value_parser = one_of::<Order>())]
    pub order: Option<Order>,
    /// Use only the newest N runs
    #[arg(long, value_name = "N")]
    pub last: Option<Positive>,
    /// Take evidence only from runs recorded on this branch
    #[arg(long, value_name = "NAME")]
    pub history_branch: Option<String>,
}

#[derive(Debug, Args)]
pub struct ParseArgs {
    /// Files, directories, globs, or - for standard input; all are one run
    #[arg(required = true, value_name = "PATH")]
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

#[derive(Debug, Args)]
pub struct RunsArgs {
    /// Successive runs: a file or a directory each, or a folder that record wrote
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// All runs tested the same code, so any mix of results is flaky
    #[arg(long)]
    same_commit: bool,
    #[command(flatten)]
    history: HistoryArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl RunsArgs {
    pub fn request(&self) -> FlakyRequest {
        FlakyRequest {
            path_glob: Paths(self.paths.clone()),
            same_commit: self.same_commit,
            min_runs: self.history.min_runs,
            order: self.history.order,
            last: self.history.last,
            history_branch: self.history.history_branch.clone(),
            variant: self.read.variant.clone(),
            repeats: self.read.repeats,
        }
    }
}

#[derive(Debug, Args)]
pub struct FlakyArgs {
    #[command(flatten)]
    pub runs: RunsArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List every test, the stable ones too
    #[arg(long)]
    pub all: bool,
}

#[derive(Debug, Args)]
pub struct ExplainArgs {
    /// A test's id, or a part of it that matches only one test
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
