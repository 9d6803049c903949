//! A judged run as the gate's answer.

use serde_json::Number;

use super::judge::Judged;
use super::request::Plan;
use crate::analysis::{History, letters};
use crate::answer::{Check, GateAnswer, Problem, ReadAs, SCHEMA_VERSION, Test, WholeRun};
use crate::commands::view::{self, View};
use crate::commands::{Context, Error};
use crate::model::{Case, Ids, Level, Report, Run, RunInfo};
use crate::policy::{self, Failure, Status, Value};
use crate::repository::Owners;
use crate::text::Masked;

pub fn present(
    judged: Judged,
    baseline: Option<RunInfo>,
    all_ids: Ids,
    plan: &Plan,
    context: &Context,
) -> Result<GateAnswer, Error> {
    let Judged { run: whole_run, is_latest, history, verdict, .. } = judged;
    let (run, ids, history) = (&whole_run, &all_ids, history.as_ref());
    let decision = verdict.decision();
    let mut view = View::new(context, ids);
    if !verdict.failures.is_empty() || verdict.totals.retried > 0 {
        // A file that cannot be read only costs the names. `health` says why.
        view.owners = Owners::read(&context.workspace).ok().flatten();
    }
    let (excused, unexcused): (Vec<_>, Vec<_>) =
        verdict.failures.iter().partition(|failure| failure.excuse.is_some());
    let mut failures = tests(&unexcused, run, history, &mut view, context)?;
    let shown_excused = tests(&excused, run, history, &mut view, context)?;
    let groups =
        view::groups(unexcused.iter().map(|failure| run.at(failure.case).1), &mut failures);
    let problems = Problem::list(verdict.problems);
    let excuses =
        excused.iter().map(|failure| (failure.case, Masked::new(&failure.reason))).collect();
    let slow = verdict.slowdowns.iter().flat_map(|found| &found.tests);
    Ok(GateAnswer {
        schema_version: SCHEMA_VERSION,
        decision,
        read_as: if is_latest { ReadAs::Runs } else { ReadAs::OneRun },
        runs_analyzed: history.map_or(1, |history| history.runs.len()),
        run: Masked::new(&run.info.source),
        reports: run.reports.len(),
        config: plan.config.clone().map(Masked::from),
        run_label: run.info.label().into(),
        baseline_label: baseline.as_ref().map(RunInfo::label).map(Masked::from),
        baseline_commit: baseline.as_ref().and_then(|baseline| baseline.commit.clone()),
        baseline: baseline.map(|baseline| baseline.source).map(Masked::from),
        recorded: None,
        attempts: 0,
        totals: verdict.totals.into(),
        time_seconds: run.seconds().map(view::tidy_seconds),
        reasons: reasons(&verdict.checks, &problems),
        checks: verdict.checks.into_iter().map(check).collect(),
        failures,
        groups,
        excused: shown_excused,
        retried: match verdict.totals.retried {
            0 => Vec::new(),
            _ => retried(run, history, &mut view, context)?,
        },
        missing: verdict.missing.iter().map(|id| ids.spelling(*id).into()).collect(),
        slowdowns: slow.map(|test| view::slowdown(test, ids)).collect(),
        speed_factor: verdict
            .slowdowns
            .as_ref()
            .map(|found| view::round_to_thousandths(found.speed_factor)),
        problems,
        whole: WholeRun { run: whole_run, ids: all_ids, excuses },
    })
}

fn tests(
    failures: &[&Failure],
    run: &Run,
    history: Option<&History>,
    view: &mut View,
    context: &Context,
) -> Result<Vec<Test>, Error> {
    let cases: Vec<_> = failures.iter().map(|failure| run.at(failure.case)).collect();
    let mut tests = view.tests_with_parents(&cases)?;
    context.each(tests.iter_mut().zip(failures), |(test, failure)| {
        add_past(test, run.at(failure.case), history);
        test.excuse = failure.excuse;
        if !failure.reason.is_empty() {
            test.reason = Some(Masked::new(&failure.reason));
        }
    })?;
    Ok(tests)
}

fn retried(
    run: &Run,
    history: Option<&History>,
    view: &mut View,
    context: &Context,
) -> Result<Vec<Test>, Error> {
    let mut tests = view.retried(run)?;
    let cases = run.cases_by_report().filter(|(_, case)| case.was_retried());
    context.each(tests.iter_mut().zip(cases), |(test, case)| add_past(test, case, history))?;
    Ok(tests)
}

fn add_past(test: &mut Test, (report, case): (&Report, &Case), history: Option<&History>) {
    let Some(history) = history else { return };
    let marks = history.marks_in_scope(case.id, report.scope(case));
    let finding = history.classify(&marks);
    test.classification = Some(finding.class);
    test.history = Some(letters(&marks));
    test.reason = Some(finding.reason.into());
}

/// What fails the gate comes first.
fn reasons(checks: &[policy::Check], problems: &[Problem]) -> Vec<Masked> {
    let with_status = |status, label: &'static str| {
        let checks = checks.iter().filter(move |check| check.status == status);
        checks.map(move |check| format!("{label}: {}", check.sentence))
    };
    let kinds =
        problems.chunk_by(|a, b| a.code == b.code).filter(|kind| kind[0].level == Level::Deny);
    let denials = kinds.map(|kind| match kind.len() - 1 {
        0 => format!("FAIL: {}: {}", kind[0].code, kind[0].sentence()),
        more => format!("FAIL: {}: {} (and {more} more)", kind[0].code, kind[0].sentence()),
    });
    let failed = with_status(Status::Fail, "FAIL").chain(denials);
    failed
        .chain(with_status(Status::Pass, "PASS"))
        .chain(with_status(Status::NotApplied, "NOT APPLIED"))
        .map(Masked::from)
        .collect()
}

fn check(check: policy::Check) -> Check {
    let number = |value| match value {
        Value::Count(count) => Number::from(count),
        Value::Rate(rate) => Number::from_f64(rate).unwrap_or(0.into()),
    };
    Check {
        rule: check.rule,
        status: check.status,
        actual: check.actual.map(number),
        limit: number(check.limit),
        sentence: check.sentence.into(),
    }
}
