//! The parts that several answers share.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::{Class, Letters};
use crate::model::{self, Code, Excuse, Finding, Level, Outcome};
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Test {
    pub id: Masked,
    pub name: Masked,
    pub classname: Option<Masked>,
    pub outcome: Outcome,
    /// The file that reported it.
    pub report: Masked,
    pub time_seconds: Option<f64>,
    /// The time of its reruns, which `time_seconds` leaves out.
    pub rerun_seconds: Option<f64>,
    #[serde(rename = "type")]
    pub kind: Option<Masked>,
    pub message: Option<Masked>,
    /// What went wrong, where `message` does not say.
    pub cause: Option<Masked>,
    /// The text of all its failures.
    pub details: Option<Masked>,
    pub file: Option<Masked>,
    pub line: Option<u32>,
    /// Those of its own file in CODEOWNERS, if the gate found both.
    pub owners: Option<Vec<String>>,
    /// Its index in `groups`, from 0.
    pub group: Option<usize>,
    pub classification: Option<Class>,
    /// A letter per run, oldest first: P passed, R passed on retry, F failed, S skipped, - absent.
    pub history: Option<Letters>,
    pub excuse: Option<Excuse>,
    /// Why its failure stood although it also passed.
    pub finding: Option<Finding>,
    /// What its finding rests on, why it is excused or not, or else why it has its class.
    pub reason: Option<Masked>,
    /// Only under `run`. It is boxed, since a gate may hold very many tests.
    #[serde(flatten)]
    #[schemars(skip)]
    pub commands: Option<Box<TestCommands>>,
    /// It failed only through subtests in the same list, so people are shown those instead.
    #[serde(skip)]
    pub only_echoes_subtests: bool,
    /// How many such tests it is the first subtest of.
    #[serde(skip)]
    pub failed_parents: usize,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct TestCommands {
    /// A shell command that runs just this test.
    pub reproduce: Masked,
    /// A shell command that finds out why it both failed and passed.
    pub diagnose: Option<String>,
}

impl Test {
    pub fn reproduce(&self) -> Option<&str> {
        Some(&self.commands.as_ref()?.reproduce)
    }

    pub fn diagnose(&self) -> Option<&str> {
        self.commands.as_ref()?.diagnose.as_deref()
    }

    /// The most telling text that is short.
    pub fn headline(&self) -> Option<&str> {
        self.cause.as_deref().or(self.message.as_deref())
    }
}

/// Failures and errors that share a likely cause.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Group {
    pub message: Masked,
    pub count: usize,
    /// The id of the first of them.
    pub example: Masked,
}

/// Every case of a run, for an output that lists the passes too.
#[derive(Debug)]
pub struct WholeRun {
    pub run: model::Run,
    pub ids: model::Ids,
    /// Why each excused failure is. What a recording says of an earlier gate plays no part.
    pub excuses: foldhash::HashMap<model::CaseIndex, Masked>,
}

/// One run of a history.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RunMention {
    pub source: Masked,
    pub commit: Option<String>,
    pub run_id: Option<String>,
    pub timestamp: Option<String>,
    /// If so, its source is only a hash, and people are not shown it.
    #[serde(skip)]
    pub is_recorded: bool,
}

impl RunMention {
    pub fn of(run: &model::RunInfo) -> Self {
        Self {
            source: Masked::new(&run.source),
            commit: run.commit.clone(),
            run_id: run.run_id().map(Into::into),
            timestamp: run.started.map(|time| time.to_string()),
            is_recorded: run.recorded.is_some(),
        }
    }
}

/// How many tests have each class.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Summary {
    pub stable: usize,
    pub flaky: usize,
    pub broken: usize,
    pub insufficient_data: usize,
    pub new_failure: usize,
    pub regressed: usize,
    pub recovered: usize,
}

impl Summary {
    pub fn tests(&self) -> usize {
        let failing = self.regressed + self.broken + self.new_failure;
        failing + self.flaky + self.recovered + self.insufficient_data + self.stable
    }

    pub fn of(classes: impl Iterator<Item = Class> + Clone) -> Self {
        let count = |class| classes.clone().filter(|other| *other == class).count();
        Self {
            stable: count(Class::Stable),
            flaky: count(Class::Flaky),
            broken: count(Class::Broken),
            insufficient_data: count(Class::InsufficientData),
            new_failure: count(Class::NewFailure),
            regressed: count(Class::Regressed),
            recovered: count(Class::Recovered),
        }
    }
}

/// A test that passed, but took much longer than it usually does.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Slowdown {
    pub id: Masked,
    pub seconds: f64,
    /// The median of its last 20 passes.
    pub usual_seconds: f64,
}

/// Something wrong with the evidence. At level `deny` it fails a gate.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Problem {
    pub code: Code,
    pub level: Level,
    pub message: Masked,
    pub report: Option<Masked>,
}

impl Problem {
    /// The gravest first.
    pub fn list(mut problems: Vec<model::Problem>) -> Vec<Self> {
        problems.sort_by_key(|problem| (problem.level, problem.code));
        let convert = |problem: model::Problem| Self {
            code: problem.code,
            level: problem.level,
            message: problem.message,
            report: problem.report.map(Masked::from),
        };
        problems.into_iter().map(convert).collect()
    }

    /// The message, after the file that it is about.
    pub fn sentence(&self) -> String {
        match &self.report {
            Some(report) => format!("{}: {}", crate::text::elide(report, 160), self.message),
            None => self.message.to_string(),
        }
    }
}
