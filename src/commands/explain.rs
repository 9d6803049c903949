//! `explain`: one test, run by run.

use schemars::JsonSchema;
use serde::Deserialize;

use super::config::learn_secrets;
use super::next_step::NextSteps;
use super::suite::since;
use super::view::{View, tidy_seconds};
use super::{ConfigChoice, Context, Error, RunsRequest};
use crate::analysis::{History, Letters, Snapshot, group_by, unrelated};
use crate::answer::{
    ExplainAnswer, ExplainedFailure, ExplainedRun, Problem, RunOutcome, SCHEMA_VERSION,
};
use crate::assemble::RunLike;
use crate::identity::{Aliases, TestName, best_fitting, may_be_spelling_of};
use crate::model::{Case, Fault, Ids, Mark, Outcome, Report, Run, RunInfo, TestId};
use crate::repository::{Owners, TestFiles};
use crate::text::{Masked, brief, clip, count, elide};

const MOST_CANDIDATES: usize = 20;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExplainRequest {
    /// A test's id, its runner's name for it, or a part of either that matches only one test.
    pub test: String,
    #[serde(flatten)]
    pub runs: RunsRequest,
}

/// A run's marks, and the few cases that may turn out to be the test.
struct Kept(Snapshot, Run);

impl RunLike for Kept {
    fn info(&self) -> &RunInfo {
        self.0.info()
    }

    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }
}

pub fn explain(request: &ExplainRequest, context: &Context) -> Result<ExplainAnswer, Error> {
    learn_secrets(context);
    let request = &ExplainRequest {
        test: request.test.clone(),
        runs: request.runs.with_paths(&ConfigChoice::default(), context)?,
    };
    let loader = request.runs.loader(context);
    let keep =
        |run: Run| Kept(Snapshot::of(&run), candidates(run, &request.test, &loader.reader.ids()));
    let mut past = loader.runs(&request.runs.path_glob.0, request.runs.selection(), keep)?;
    let ids = loader.reader.into_ids();
    let (mut snapshots, runs): (Vec<_>, Vec<_>) =
        past.runs.into_iter().map(|kept| (kept.0, kept.1)).unzip();
    let aliases = Snapshot::unify_ids(&mut snapshots, &ids);
    let history = History::new(snapshots, ids.len(), request.runs.method());
    past.problems.extend(unrelated(&history.runs, ids.len()));
    let id = choose(&request.test, &history, &aliases, &ids)?;
    let marks = history.marks(id);
    let classification = history.classify(&marks);
    let cases: Vec<_> = runs.iter().map(|run| worst_case(run, id, &aliases)).collect();
    // A part of an id may not have matched the test where it was before a move.
    if request.test != ids.spelling(id) && aliases.moves.renamed().any(|(_, new)| new == id) {
        return explain(
            &ExplainRequest { test: ids.spelling(id), runs: request.runs.clone() },
            context,
        );
    }
    let rows = cases.iter().zip(&history.runs).zip(&history.outages);
    let rows =
        rows.map(|((case, run), outage)| row(case.map(|(_, case)| case), &run.info, *outage));
    // Of the tests that share the id, the row is about the one that failed.
    let telling = cases.iter().flatten().max_by_key(|(_, case)| case.mark() >= Mark::Retried);
    let file = telling.and_then(|(report, case)| {
        TestFiles::new(&context.workspace).of(
            &ids.spelling(case.id),
            report.scope(case),
            &report.source,
        )
    });
    let owners = Owners::read(&context.workspace).ok().flatten();
    let [since, last_pass] = since(&history, &marks, classification.class);
    let is_excused = |run: usize| cases[run].is_some_and(|(_, case)| case.excuse().is_some());
    let steps = NextSteps { runs: &request.runs, config: None };
    let diagnose = steps.diagnose(id, classification.class, &history, &ids);
    Ok(ExplainAnswer {
        schema_version: SCHEMA_VERSION,
        id: ids.spelling(id).into(),
        classification: classification.class,
        history: Letters::new(&marks, &history.outages, is_excused),
        finding: history.finding(id),
        reason: classification.reason_with(history.finding(id)),
        owners: owners
            .zip(file.as_ref())
            .map(|(mut owners, file)| owners.of(file))
            .unwrap_or_default(),
        file: file.map(Masked::from),
        diagnose,
        since,
        last_pass,
        failures: failures(&cases, &history, &mut View::new(context, &ids)),
        runs: rows.collect(),
        problems: Problem::list(past.problems),
    })
}

/// Keeps the cases of the first id that `test` fits best. If it fits a second
/// as well, the request is ambiguous and no case is needed. An older spelling may differ where
/// it changes by itself.
fn candidates(mut run: Run, test: &str, ids: &Ids) -> Run {
    let name = TestName::new(test);
    let all = run.cases().map(|case| case.id);
    let first = best_fitting(all, |id| name.fit(&ids.spelling(*id))).first().copied();
    let is_meant = may_be_spelling_of(test);
    run.reports.retain_mut(|report| {
        report.cases.retain(|case| Some(case.id) == first || is_meant(&ids.spelling(case.id)));
        report.scopes = report.cases.iter().map(|case| report.scope(case).clone()).collect();
        report.cases.iter_mut().zip(0..).for_each(|(case, scope)| case.scope = scope);
        report.cases.shrink_to_fit();
        !report.cases.is_empty()
    });
    run.reports.shrink_to_fit();
    run
}

fn choose(test: &str, history: &History, aliases: &Aliases, ids: &Ids) -> Result<TestId, Error> {
    let rows = history.rows().into_iter().enumerate().filter(|(_, row)| !row.is_empty());
    let name = TestName::new(test);
    let fit = |id: &TestId| name.fit(&ids.spelling(*id));
    let mut matches = best_fitting(rows.map(|(id, _)| TestId::at(id)), fit);
    if matches.is_empty() {
        let former = best_fitting(aliases.moves.renamed(), |(old, _)| fit(old));
        matches.extend(former.into_iter().map(|(_, new)| new));
    }
    matches.sort_unstable_by(|a, b| ids.compare(*a, *b));
    matches.dedup();
    match matches[..] {
        [id] => Ok(id),
        [] => Err(Error::request(
            format!("no test in {} matches \"{}\"", count(history.runs.len(), "run"), brief(test)),
            "Check the spelling and the letter case: `flaky --all` lists every id.",
        )),
        _ => {
            let mut cause = format!("\"{}\" matches {} tests:", brief(test), matches.len());
            for id in matches.iter().take(MOST_CANDIDATES) {
                cause += &format!("\n  {}", elide(&ids.spelling(*id), 240));
            }
            if matches.len() > MOST_CANDIDATES {
                cause += &format!("\n  and {} more", matches.len() - MOST_CANDIDATES);
            }
            Err(Error::request(cause, "Give more of the id, or all of it."))
        }
    }
}

fn worst_case<'r>(run: &'r Run, id: TestId, aliases: &Aliases) -> Option<(&'r Report, &'r Case)> {
    let cases = run.cases_by_report().filter(|(_, case)| aliases.newest(case.id) == id);
    cases.min_by_key(|(_, case)| std::cmp::Reverse(case.mark()))
}

fn row(case: Option<&Case>, run: &RunInfo, outage: bool) -> ExplainedRun {
    let fault = case.and_then(|case| case.main_fault());
    ExplainedRun {
        source: Masked::new(&run.source),
        label: run.label().into(),
        outcome: match case.map(|case| (case.outcome(), case.was_retried())) {
            None => RunOutcome::Absent,
            Some((Outcome::Passed, false)) => RunOutcome::Passed,
            Some((Outcome::Passed, true)) => RunOutcome::Retried,
            Some((Outcome::Skipped, _)) => RunOutcome::Skipped,
            Some((Outcome::Errored, _)) => RunOutcome::Errored,
            Some((Outcome::Failed, _)) => RunOutcome::Failed,
        },
        excuse: case.and_then(Case::excuse),
        finding: case.and_then(Case::explanation).map(|found| found.finding),
        message: fault.map(|fault| fault.cause().clone()).filter(|cause| !cause.is_empty()),
        time_seconds: case.and_then(Case::seconds).map(tidy_seconds),
        timestamp: run.started.map(|time| time.to_string()),
        commit: run.commit.clone(),
        branch: run.branch.clone(),
        run_id: run.run_id().map(Into::into),
        outage,
    }
}

fn failures(
    cases: &[Option<(&Report, &Case)>],
    history: &History,
    view: &mut View,
) -> Vec<ExplainedFailure> {
    let runs = cases.iter().enumerate().rev().filter_map(|(run, case)| case.zip(Some(run)));
    let failed = runs.filter(|((_, case), _)| case.mark() >= Mark::Retried);
    let causes = group_by(failed, |((_, case), run)| {
        (case.main_fault().and_then(Fault::group), history.outages[*run])
    });
    let explain = |same: Vec<((&Report, &Case), usize)>| {
        let ((report, case), run) = same[0];
        let test = view.test(report, case);
        ExplainedFailure {
            message: clip(test.headline().unwrap_or("(no message)"), 500).as_ref().into(),
            count: same.len(),
            outage: history.outages[run],
            last_seen: Masked::new(&history.runs[run].info.source),
            details: test.details,
            file: test.file,
            line: test.line,
        }
    };
    causes.into_iter().map(explain).collect()
}
