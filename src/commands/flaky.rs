//! `flaky`: every test's class over successive runs.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::health::assess;
use super::next_step::NextSteps;
use super::suite::{Detail, Suite};
use super::{ConfigChoice, Context, Error, RunsRequest};
use crate::analysis::{Class, Counts, Row};
use crate::answer::{
    FlakyAnswer, FlakyRun, FlakyTest, HealthAnswer, Problem, SCHEMA_VERSION, Summary,
};
use crate::config::one_or_many;
use crate::model::{self, Code, TestId};
use crate::policy::Quarantine;
use crate::text::Masked;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FlakyRequest {
    #[serde(flatten)]
    pub runs: RunsRequest,
    /// List only the tests of these classes. `summary` still counts all.
    #[serde(deserialize_with = "one_or_many")]
    pub class: Vec<Class>,
    #[serde(flatten)]
    pub config: ConfigChoice,
    /// A page also shows all that `health` knows.
    #[serde(skip)]
    pub is_for_page: bool,
}

pub fn flaky(request: &FlakyRequest, context: &Context) -> Result<FlakyAnswer, Error> {
    let (quarantine, problem) = quarantine(&request.config, context)?;
    let request = &FlakyRequest {
        runs: request.runs.with_paths(&request.config, context)?,
        ..request.clone()
    };
    let mut suite = Suite::read(&request.runs, detail(&quarantine, request.is_for_page), context)?;
    suite.problems.extend(problem);
    classify(&suite, &quarantine, request, context)
}

/// No class depends on the config, so one that was not asked for by name only warns if it is broken.
pub(super) fn quarantine(
    choice: &ConfigChoice,
    context: &Context,
) -> Result<(Vec<Quarantine>, Option<model::Problem>), Error> {
    match choice.read(context) {
        Ok((_, config)) => Ok((config.quarantine, None)),
        Err(error) if choice.config.is_some() => Err(error),
        Err(error) => {
            let message = format!("no test is shown as quarantined: {error}");
            Ok((Vec::new(), Some(model::Problem::new(Code::UnreadableConfig, message))))
        }
    }
}

pub(super) fn detail(quarantine: &[Quarantine], is_for_page: bool) -> Detail {
    match quarantine {
        _ if is_for_page => Detail::Page,
        [] => Detail::Marks,
        _ => Detail::Listings,
    }
}

pub(super) fn classify(
    suite: &Suite,
    quarantine: &[Quarantine],
    request: &FlakyRequest,
    context: &Context,
) -> Result<FlakyAnswer, Error> {
    let history = &suite.history;
    let is_wanted = |class| request.class.is_empty() || request.class.contains(&class);
    let is_quarantined = suite.quarantined(quarantine, &suite.row_listings(usize::MAX), context);
    let rows = history.rows().into_iter().enumerate().filter(|(_, row)| !row.is_empty());
    let mut tests =
        context.each(rows, |(id, row)| test(TestId::at(id), row, is_quarantined[id], suite))?;
    let summary = Summary::of(tests.iter().map(|test| test.classification));
    tests.retain(|test| is_wanted(test.classification));
    tests.sort_unstable_by(|a, b| {
        let by_rate = b.failure_rate.total_cmp(&a.failure_rate);
        a.classification.cmp(&b.classification).then(by_rate).then_with(|| a.id.cmp(&b.id))
    });
    let overview = (suite.detail == Detail::Page)
        .then(|| overview(&tests, suite, quarantine, request, context).map(Box::new))
        .transpose()?;
    let runs = history.runs.iter().zip(&history.outages).map(|(run, outage)| FlakyRun {
        source: Masked::new(&run.info.source),
        label: run.info.label().into(),
        outage: *outage,
        timestamp: run.info.started.map(|time| time.to_string()),
        commit: run.info.commit.clone(),
        branch: run.info.branch.clone(),
        run_id: run.info.run_id().map(Into::into),
        decision: run.info.decision(),
    });
    Ok(FlakyAnswer {
        schema_version: SCHEMA_VERSION,
        runs_analyzed: history.runs.len(),
        order: suite.order,
        runs: runs.collect(),
        summary,
        tests,
        is_filtered: !request.class.is_empty(),
        overview,
        problems: Problem::list(suite.problems.clone()),
    })
}

/// All that `health` knows of these `tests`, in their order.
fn overview(
    tests: &[FlakyTest],
    suite: &Suite,
    quarantine: &[Quarantine],
    request: &FlakyRequest,
    context: &Context,
) -> Result<HealthAnswer, Error> {
    let steps = NextSteps { runs: &request.runs, config: request.config.config.as_deref() };
    let mut health = assess(suite, quarantine, usize::MAX, steps, context)?;
    let ranks: HashMap<&str, usize> =
        tests.iter().map(|test| test.id.original()).zip(0..).collect();
    health.tests.retain(|test| ranks.contains_key(test.id.original()));
    health.tests.sort_by_cached_key(|test| ranks[test.id.original()]);
    Ok(HealthAnswer { is_by_class: true, is_filtered: !request.class.is_empty(), ..health })
}

fn test(id: TestId, row: Row, quarantined: bool, suite: &Suite) -> FlakyTest {
    let classification = suite.history.classify_row(&row);
    let finding = suite.history.finding(id);
    let Counts { executions, failures, retries } = Counts::of(&row, &suite.history.outages);
    FlakyTest {
        id: suite.ids.spelling(id).into(),
        classification: classification.class,
        runs_executed: executions,
        failure_count: failures,
        retry_count: retries,
        history: row,
        failure_rate: failures as f64 / executions.max(1) as f64,
        quarantined,
        finding,
        reason: classification.reason_with(finding),
    }
}
