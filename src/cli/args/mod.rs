//! The commands and their help. Their flags, and the requests that those make, are in the files beside this.

mod explain;
mod flaky;
mod gate;
mod help;
mod limits;
mod parse;
mod quarantine;
mod record;
mod run;
mod shared;
mod split;

use std::path::PathBuf;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

pub use gate::{Ci, JudgeArgs};
pub use quarantine::QuarantineCommand;
pub use shared::{Format, OutputArgs, OutputFile};

use self::explain::ExplainArgs;
use self::flaky::{FlakyArgs, HealthArgs};
use self::gate::GateArgs;
use self::parse::ParseArgs;
use self::record::RecordArgs;
use self::run::{DiagnoseArgs, HuntArgs, RunArgs};
use self::split::SplitArgs;
use crate::commands::{self, ConfigChoice, Context, gate_inputs};

/// A quality gate for CI: runs tests or reads their reports, tells flaky tests from broken ones, and passes
/// or fails a build with reasons.
#[derive(Debug, Parser)]
#[command(
    name = "mcp-qa",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  mcp-qa demo
  mcp-qa run --reruns 2 --record .mcp-qa -- pytest
  pytest --junitxml=report.xml; mcp-qa gate report.xml --exit-code $?
  mcp-qa diagnose test_total -- pytest

Reports: JUnit XML, TRX, NUnit, xUnit.net, TestNG, CTRF, go test -json and TAP.
Exit codes: 0 done or passed, 1 the gate failed, 2 could not judge.
For a command's flags: mcp-qa COMMAND --help"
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
    /// Also show this variable's value as ***, as those of tokens and passwords are; repeatable
    #[arg(long, global = true, value_name = "NAME", help_heading = "Output")]
    pub mask: Vec<String>,
}

impl Cli {
    pub fn from_arguments() -> Result<Self, clap::Error> {
        Self::from_arg_matches(&help::grouped_by_task(Self::command()).try_get_matches()?)
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run the tests, rerun their failures, and pass or fail the build
    #[command(after_help = "Examples:
  mcp-qa run --reruns 2 --record .mcp-qa -- pytest
  mcp-qa run --reruns 2 --timeout 900 -- go test ./...
  mcp-qa run --reruns 1 --report build/test-results -- ./gradlew test

Exit codes: 0 passed, 1 failed, 2 could not judge.")]
    Run(Box<RunArgs>),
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
    /// Pass or fail a build from its reports, with reasons
    #[command(after_help = "Examples:
  mcp-qa gate report.xml --exit-code $?
  mcp-qa gate 'shards/*' --one-run --min-parts 4
  mcp-qa gate report.xml --exit-code 1 --rerun rerun.xml --min-tests 400
  mcp-qa gate report.xml --exit-code $? --record .mcp-qa --keep 100 --excuse flaky
  mcp-qa gate 'runs/*.xml' --runs --max-flaky-rate 0.05

Exit codes: 0 passed, 1 failed, 2 could not judge.")]
    Gate(Box<GateArgs>),
    /// Show what to fix first, who owns it, and what has slowed down
    #[command(after_help = "Examples:
  mcp-qa health .mcp-qa --output health.html
  mcp-qa health .mcp-qa --history-branch main --last 50 --format markdown")]
    Health(HealthArgs),
    /// Run the tests again and again, to find the flaky ones
    #[command(after_help = "Examples:
  mcp-qa hunt -- pytest tests/test_checkout.py
  mcp-qa hunt --times 50 --shuffle --record .mcp-qa -- npx jest
  mcp-qa hunt --check --only test_rates --only test_total -- pytest")]
    Hunt(HuntArgs),
    /// Make a flaky test fail on demand, and name the cause
    #[command(after_help = "Examples:
  mcp-qa diagnose tests/test_cart.py::test_total -- pytest
  mcp-qa diagnose TestTotal --history .mcp-qa --budget 120 -- make test

It exits with 0 whatever it finds.")]
    Diagnose(DiagnoseArgs),
    /// Show one test, run by run, with its failure messages
    #[command(after_help = "Examples:
  mcp-qa explain test_card_payment 'runs/*.xml'
  mcp-qa explain 'tests.cart::test_total' .mcp-qa --history-branch main")]
    Explain(ExplainArgs),
    /// Add, remove or list the tests that are allowed to fail
    #[command(
        subcommand,
        after_help = "Examples:
  mcp-qa quarantine add 'tests.test_checkout::test_card_*' --reason 'The sandbox times out'
  mcp-qa quarantine list .mcp-qa
  mcp-qa quarantine remove 'tests.test_checkout::test_card_*'"
    )]
    Quarantine(QuarantineCommand),
    /// Deal out test files to shards that take equally long
    #[command(after_help = "Examples:
  mcp-qa split tests/test_*.py --shards 4 --history .mcp-qa
  mcp-qa split $(go list ./...) --shards 4 --history .mcp-qa --json > plan.json

Make the plan once, in one job: shards that plan from different histories can each leave a unit to the other.")]
    Split(SplitArgs),
    /// Add one run to a history folder
    #[command(after_help = "Examples:
  mcp-qa record report.xml --into .mcp-qa --keep 100
  mcp-qa record reports --into .mcp-qa --variant windows --rerun rerun.xml

To judge a run and record it in one step, use gate --record.")]
    Record(RecordArgs),
    /// Serve the commands as MCP tools for an AI agent (also: serve)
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
    /// Run parse, flaky, gate and health on built-in samples
    #[command(after_help = "Example:\n  mcp-qa demo --output demo.html")]
    Demo {
        /// Also write the samples' health to this .html, .md or .json file; repeatable
        #[arg(long = "output", value_name = "FILE", value_parser = shared::output_file())]
        files: Vec<OutputFile>,
    },
    /// Explain a problem code or a finding, with its remedy
    #[command(after_help = "Example:\n  mcp-qa lookup runner_failed order_dependent")]
    Lookup {
        #[arg(required = true, value_name = "CODE", hide_possible_values = true, value_parser = super::lookup::names())]
        codes: Vec<String>,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(mcp-qa completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// `None` for a command that has no answer to write.
    pub fn output(&self) -> Option<&OutputArgs> {
        Some(match self {
            Self::Run(args) => &args.judge.output,
            Self::Parse(args) => &args.output,
            Self::Flaky(args) => &args.output,
            Self::Gate(args) => &args.judge.output,
            Self::Health(args) | Self::Quarantine(QuarantineCommand::List(args)) => &args.output,
            Self::Hunt(args) => &args.output,
            Self::Diagnose(args) => &args.output,
            Self::Explain(args) => &args.output,
            Self::Quarantine(QuarantineCommand::Add(args)) => &args.entry.output,
            Self::Quarantine(QuarantineCommand::Remove(args)) => &args.output,
            Self::Split(args) => &args.output,
            Self::Record(args) => &args.output,
            Self::Mcp { .. }
            | Self::Demo { .. }
            | Self::Lookup { .. }
            | Self::Completions { .. } => return None,
        })
    }

    /// The files, directories and globs that it reads reports from.
    pub fn inputs(&self, context: &Context) -> Result<Vec<PathBuf>, commands::Error> {
        let usual = ConfigChoice::default();
        Ok(match self {
            Self::Run(args) => {
                let request = args.request();
                [gate_inputs(&request.gate, context)?, request.command.reports].concat()
            }
            Self::Parse(args) => args.request().runs().paths(&usual, context),
            Self::Flaky(args) => args.request().runs.paths(&args.request().config, context),
            Self::Gate(args) => gate_inputs(&args.request(), context)?,
            Self::Health(args) | Self::Quarantine(QuarantineCommand::List(args)) => {
                args.request().runs.paths(&args.request().config, context)
            }
            Self::Hunt(args) => args.request().command.reports,
            Self::Diagnose(args) => {
                [args.request().history, args.request().command.reports].concat()
            }
            Self::Explain(args) => args.request().runs.paths(&usual, context),
            Self::Split(args) => args.request().history.paths(&usual, context),
            Self::Record(args) => {
                let request = args.request();
                [request.paths, request.rerun, vec![request.into]].concat()
            }
            Self::Quarantine(_)
            | Self::Mcp { .. }
            | Self::Demo { .. }
            | Self::Lookup { .. }
            | Self::Completions { .. } => Vec::new(),
        })
    }

    /// The history folder that it records in.
    pub fn history_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Record(args) => Some(args.request().into),
            Self::Hunt(args) => args.request().record,
            _ => self.judge()?.record.clone(),
        }
    }

    /// `None` for a command that gives no verdict.
    pub fn judge(&self) -> Option<&JudgeArgs> {
        match self {
            Self::Run(args) => Some(&args.judge),
            Self::Gate(args) => Some(&args.judge),
            _ => None,
        }
    }
}
