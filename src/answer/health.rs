//! The answer of `health`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Problem, QuarantineEntry, RunMention, Slowdown, Summary};
use crate::analysis::{BuildResult, Class, Letters, Trend};
use crate::model::Finding;
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct HealthAnswer {
    pub schema_version: u32,
    pub runs_analyzed: usize,
    pub builds: Builds,
    /// Of the tests that one of the newest five runs holds.
    pub summary: Summary,
    /// Those that failed or were retried outside outages, most `red_builds` first.
    pub tests: Vec<HealthTest>,
    /// Each time that many tests failed together. Those that go on come first, and then the newest.
    pub outages: Vec<HealthOutage>,
    /// In the newest run, the greatest loss first.
    pub slowdowns: Vec<HealthSlowdown>,
    /// How many times as long the newest run's tests took on the whole, from 1 to 3.
    pub speed_factor: Option<f64>,
    /// Most `red_builds` first.
    pub owners: Vec<OwnerCost>,
    /// The entries that need a decision first.
    pub quarantine: Vec<QuarantineEntry>,
    pub problems: Vec<Problem>,
    /// Only for a page: the first of all ids, so that its search can tell a stable test from a typo.
    #[serde(skip)]
    pub ids: Vec<(Masked, Class)>,
    /// `tests` are in the order of `flaky`, and not by cost.
    #[serde(skip)]
    pub is_by_class: bool,
    /// `tests` was cut down to some classes.
    #[serde(skip)]
    pub is_filtered: bool,
    /// Oldest first.
    #[serde(skip)]
    pub runs: Vec<HealthRun>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Builds {
    pub green: usize,
    pub red: usize,
    /// Green only through a retry or an excuse; part of `green`.
    pub rescued: usize,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct HealthTest {
    pub id: Masked,
    pub classification: Class,
    /// A letter per run, oldest first: P passed, R passed on retry, F failed, S skipped, - absent.
    pub history: Letters,
    /// Why its failure stood although it also passed, in the runs since its last pass at the first try.
    pub finding: Option<Finding>,
    /// This and the other counts leave out the outages that are over.
    pub failure_count: usize,
    pub retry_count: usize,
    /// Runs in which it failed and, as far as is recorded, was not excused.
    pub red_builds: usize,
    /// Its failed attempts, and its share of the runs that it turned red.
    pub seconds_lost: Option<f64>,
    /// Left out where there is too little to tell.
    pub trend: Option<Trend>,
    /// The first red run of its newest streak, or its first flake.
    pub since: Option<RunMention>,
    /// The run before that, if it passed there.
    pub last_pass: Option<RunMention>,
    /// The file that holds the test.
    pub file: Option<Masked>,
    /// Those of that file in CODEOWNERS.
    pub owners: Vec<String>,
    pub quarantined: bool,
    /// The index in `outages` of the one that it is still failing in, from 0.
    pub outage: Option<usize>,
    /// A shell command for what to do about it.
    pub next_step: Option<String>,
    /// For a flaky test, a shell command that finds the cause.
    pub diagnose: Option<String>,
    /// It is red now and not flaky, even with too few runs for a class.
    #[serde(skip)]
    pub is_failing: bool,
    /// It failed only through its subtests, so people are shown those instead.
    #[serde(skip)]
    pub only_echoes_subtests: bool,
    #[serde(skip)]
    pub reason: Masked,
    /// Only for a page: each way in which it failed and how often, most recent first; and its time
    /// in each run.
    #[serde(skip)]
    pub messages: Vec<(Masked, usize)>,
    #[serde(skip)]
    pub seconds: Vec<Option<f64>>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct HealthSlowdown {
    #[serde(flatten)]
    pub test: Slowdown,
    /// The first run of its newest slow passes in a row.
    pub since: Option<RunMention>,
    pub file: Option<Masked>,
    pub owners: Vec<String>,
    /// A shell command that lists the commits that may have slowed it, or else its time in each run.
    pub next_step: Option<String>,
    /// Only for a page: its time in each run.
    #[serde(skip)]
    pub times: Vec<Option<f64>>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct HealthOutage {
    pub tests: usize,
    pub runs: usize,
    pub since: RunMention,
    /// The first run after it. Without one the tests still fail, and a change may have broken them.
    pub until: Option<RunMention>,
    /// The id of one test that failed with `message`.
    pub example: Option<Masked>,
    /// The commonest in its first run, and how many tests failed with it.
    pub message: Option<Masked>,
    pub message_count: Option<usize>,
    /// The time of its red builds, once it is over. Until then, that counts against its tests.
    pub seconds_lost: Option<f64>,
    /// A shell command that lists the commits that may have caused it, or explains one of its tests.
    pub next_step: Option<String>,
    #[serde(skip)]
    pub began_and_ended_with_commits: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct OwnerCost {
    pub owner: String,
    /// How many of `tests` are theirs.
    pub tests: usize,
    /// Runs in which one of those failed and was not excused.
    pub red_builds: usize,
    pub seconds_lost: Option<f64>,
}

#[derive(Debug)]
pub struct HealthRun {
    pub run: RunMention,
    pub result: BuildResult,
    pub is_outage: bool,
    pub seconds: Option<f64>,
    pub has_culprit: bool,
}
