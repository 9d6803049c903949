//! The flags that several commands have.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::assemble::Repeats;
use crate::commands::{ConfigChoice, GivenBuild, RunsRequest};
use crate::config::Paths;
use crate::model::{Named, Order, Positive};
use crate::render::Extent;

/// Parses a [`Named`] enum, and lists its names in help and completions.
pub fn one_of<T: Named>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::names()).try_map(|name| T::from_name(&name))
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Markdown,
    Html,
    Junit,
}

#[derive(Clone, Debug)]
pub struct OutputFile {
    pub path: PathBuf,
    pub format: Format,
}

impl OutputFile {
    pub fn at(path: PathBuf) -> Result<Self, &'static str> {
        let extension = path.extension().and_then(|extension| extension.to_str());
        let format = match extension.map(str::to_ascii_lowercase).as_deref() {
            Some("json") => Format::Json,
            Some("md") => Format::Markdown,
            Some("html") => Format::Html,
            Some("xml") => Format::Junit,
            _ => return Err("its extension names the format: .json, .md, .html or .xml"),
        };
        Ok(Self { path, format })
    }
}

pub fn output_file() -> impl TypedValueParser<Value = OutputFile> {
    PathBufValueParser::new().try_map(OutputFile::at)
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// How to print the result; junit is only for gate, run and parse
    #[arg(long, default_value = "table")]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also write the result to this .json, .md or .html file, or .xml for JUnit; repeatable
    #[arg(long = "output", value_name = "FILE", value_parser = output_file())]
    pub files: Vec<OutputFile>,
    /// Show at most N entries of each list in a table or Markdown [default: 20]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl OutputArgs {
    pub fn extent(&self, all: bool) -> Extent {
        Extent { limit: self.limit, all }
    }

    /// That of standard output.
    pub fn printed(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// Whether standard output or one of the files has this format.
    pub fn has(&self, format: Format) -> bool {
        self.printed() == format || self.files.iter().any(|file| file.format == format)
    }

    /// Whether it is for people, and so may share standard output with a runner.
    pub fn is_table(&self) -> bool {
        self.printed() == Format::Table
    }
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
pub struct ConfigArgs {
    /// The config file [default: mcp-qa.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no config file
    #[arg(long)]
    no_config: bool,
}

impl ConfigArgs {
    pub fn choice(&self) -> ConfigChoice {
        ConfigChoice { config: self.config.clone(), no_config: self.no_config }
    }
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

impl HistoryArgs {
    pub fn request(&self, paths: &[PathBuf], read: &ReadArgs) -> RunsRequest {
        RunsRequest {
            path_glob: Paths(paths.to_vec()),
            same_commit: false,
            min_runs: self.min_runs,
            order: self.order,
            last: self.last,
            history_branch: self.history_branch.clone(),
            variant: read.variant.clone(),
            repeats: read.repeats,
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "The build [default: from the CI's variables, or git]")]
pub struct BuildArgs {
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
    #[arg(long, value_name = "N")]
    attempt: Option<NonZeroU32>,
}

impl BuildArgs {
    pub fn given(&self) -> GivenBuild {
        GivenBuild {
            commit: self.commit.clone(),
            branch: self.branch.clone(),
            run_id: self.run_id.clone(),
            attempt: self.attempt,
        }
    }
}
