//! `health`: what a suite's owner asks each week.

mod outages;
mod owners;
mod quarantines;
mod rows;

pub(super) use quarantines::review_quarantines;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use self::quarantines::review_with_owners;
use self::rows::{Rows, Troubled};
use super::next_step::NextSteps;
use super::suite::{Detail, Suite};
use super::view::round_to_thousandths;
use super::{ConfigChoice, Context, Error, RunsRequest};
use crate::analysis::{
    BuildResult, Class, LOSS_TO_REPORT, costs, mass_failures, slowdowns, up_to_newest_tests,
};
use crate::answer::{
    Builds, HealthAnswer, HealthRun, Problem, RunMention, SCHEMA_VERSION, Summary,
};
use crate::history::is_new_folder;
use crate::model::{self, Code, TestId};
use crate::policy::{Quarantine, RECENT_RUNS, always_retried, is_always_retried};
use crate::repository::{Owners, TestFiles};
use crate::text::Masked;

/// More ids than this would not fit on a page.
const MOST_IDS: usize = 30_000;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HealthRequest {
    #[serde(flatten)]
    pub runs: RunsRequest,
    #[serde(flatten)]
    pub config: ConfigChoice,
    /// A page shows more than any other output, and only it pays for that.
    #[serde(skip)]
    pub is_for_page: bool,
}

pub fn health(request: &HealthRequest, context: &Context) -> Result<HealthAnswer, Error> {
    let (_, config) = request.config.read(context)?;
    let detail = if request.is_for_page { Detail::Page } else { Detail::Costs };
    let runs = &request.runs.with_paths(&request.config, context)?;
    let suite = match is_new_folder(&runs.path_glob.0, &context.workspace) {
        true => Suite::empty(runs.method()),
        false => Suite::read(runs, detail, context)?,
    };
    let steps = NextSteps { runs, config: request.config.config.as_deref() };
    assess(&suite, &config.quarantine, RECENT_RUNS, steps, context)
}

/// Covers the tests that one of the newest `recent` runs holds.
pub(super) fn assess(
    suite: &Suite,
    quarantine: &[Quarantine],
    recent: usize,
    steps: NextSteps,
    context: &Context,
) -> Result<HealthAnswer, Error> {
    let (history, mut problems) = (&suite.history, suite.problems.clone());
    let runs = runs(suite);
    let costs = costs(
        suite.setbacks.iter().zip(runs.iter().map(|run| run.result)),
        &history.outages,
        &suite.aliases,
        &suite.ids,
    );
    let listings = suite.listings(recent);
    let mut by_id: HashMap<_, Vec<_>> = listings.iter().map(|test| (test.id, Vec::new())).collect();
    let in_rows = suite.row_listings(recent);
    in_rows.iter().for_each(|test| by_id.entry(test.id).or_default().push(*test));
    let owners = Owners::read(&context.workspace).unwrap_or_else(|error| {
        problems.push(model::Problem::new(
            Code::UnreadableConfig,
            format!("no owners are shown: {error}"),
        ));
        None
    });
    let (mut classes, mut troubled, mut retried) = (Vec::new(), Vec::new(), Vec::new());
    let marks_by_id = history.rows();
    for id in by_id.keys().copied() {
        context.go_on()?;
        let row = &marks_by_id[id.index()];
        let classification = history.classify_row(row);
        classes.push((id, classification.class));
        // Only a test that has failed or was retried has a cost.
        let Some(cost) = costs.get(&id) else { continue };
        let marks = row.marks();
        retried.extend(is_always_retried(&marks).then(|| suite.ids.spelling(id)));
        troubled.push(Troubled { id, row, marks, classification, cost });
    }
    retried.sort_unstable();
    problems.extend(always_retried(&retried));
    let is_quarantined = suite.quarantined(quarantine, &in_rows, context);
    // A crowd of quarantined tests would hide the one among them that breaks the build.
    let pasts = troubled.iter().filter(|test| !is_quarantined[test.id.index()]);
    let pasts = pasts.map(|test| (test.id, &test.marks[..], test.classification.class));
    let together = mass_failures(history, pasts);
    let ongoing = together.iter().enumerate().filter(|(_, failure)| !failure.is_over);
    let mut rows = Rows {
        suite,
        by_id,
        quarantine,
        is_quarantined,
        outage_by_id: ongoing
            .clone()
            .flat_map(|(index, failure)| failure.tests.iter().map(move |test| (*test, index)))
            .collect(),
        outage_onsets: ongoing.map(|(_, failure)| failure.runs.start).collect(),
        files: TestFiles::new(&context.workspace),
        owners,
        steps,
    };
    let mut tests = context.each(troubled, |test| {
        let cost = test.cost;
        (rows.test(test), cost)
    })?;
    tests.sort_unstable_by(|(a, _), (b, _)| rows::costliest_first(a, b));
    let slow = slowdowns(up_to_newest_tests(&history.runs), LOSS_TO_REPORT, &suite.ids);
    let builds = |result| runs.iter().filter(|run| run.result == result).count();
    let [green, red, rescued] =
        [BuildResult::Green, BuildResult::Red, BuildResult::Rescued].map(builds);
    Ok(HealthAnswer {
        schema_version: SCHEMA_VERSION,
        runs_analyzed: runs.len(),
        builds: Builds { green: green + rescued, red, rescued },
        summary: Summary::of(classes.iter().map(|(_, class)| *class)),
        slowdowns: slow
            .iter()
            .flat_map(|slow| &slow.tests)
            .map(|test| rows.slowdown(test))
            .collect(),
        speed_factor: slow.map(|slow| round_to_thousandths(slow.speed_factor)),
        ids: if suite.detail == Detail::Page { first_ids(classes, suite) } else { Vec::new() },
        is_by_class: false,
        is_filtered: false,
        owners: owners::costs_by_owner(&tests),
        tests: tests.into_iter().map(|(test, _)| test).collect(),
        outages: together
            .iter()
            .map(|failure| outages::outage(failure, &runs, suite, steps))
            .collect(),
        quarantine: review_with_owners(quarantine, suite, steps, context, |tests| {
            rows.owners_for_page(tests)
        }),
        problems: Problem::list(problems),
        runs,
    })
}

fn first_ids(mut tests: Vec<(TestId, Class)>, suite: &Suite) -> Vec<(Masked, Class)> {
    tests.sort_unstable_by(|a, b| suite.ids.compare(a.0, b.0));
    let first = tests.into_iter().take(MOST_IDS);
    first.map(|(id, class)| (suite.ids.spelling(id).into(), class)).collect()
}

fn runs(suite: &Suite) -> Vec<HealthRun> {
    // A later attempt may run only some shards, and the failures of the others still stand.
    let mut culprits_by_build: HashMap<&str, Vec<TestId>> = HashMap::default();
    let runs = suite.history.runs.iter().zip(&suite.setbacks).zip(&suite.history.outages);
    let runs = runs.map(|((run, setbacks), is_outage)| {
        let build = run.info.run_id();
        let mut culprits =
            build.and_then(|build| culprits_by_build.remove(build)).unwrap_or_default();
        culprits.retain(|test| !run.mark(*test).is_reached());
        let result = if culprits.is_empty() { setbacks.result(run) } else { BuildResult::Red };
        culprits.extend(
            setbacks
                .culprits()
                .filter(|_| result == BuildResult::Red)
                .map(|test| suite.aliases.newest(test)),
        );
        let has_culprit = !culprits.is_empty();
        culprits_by_build.extend(build.map(|build| (build, culprits)));
        HealthRun {
            run: RunMention::of(&run.info),
            result,
            is_outage: *is_outage,
            seconds: setbacks.run_seconds,
            has_culprit,
        }
    });
    runs.collect()
}
