//! A judged run as the gate's answer.

use super::judge::Judged;
use super::request::Plan;
use crate::analysis::{History, Letters};
use crate::answer::{Check, GateAnswer, Problem, ReadAs, SCHEMA_VERSION, Test, WholeRun};
use crate::commands::view::{self, View};
use crate::commands::{Context, Error};
use crate::model::{Case, Ids, Level, Report, RunInfo};
use crate::policy::{Failure, Status};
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
    let mut show = |failures: &[&Failure]| {
        let cases: Vec<_> = failures.iter().map(|failure| run.at(failure.case)).collect();
        let mut tests = with_past(&cases, history, &mut view, context)?;
        for (test, failure) in
            tests.iter_mut().zip(failures).filter(|(_, failure)| !failure.reason.is_empty())
        {
            let found = test.reason.as_ref().filter(|_| test.finding.is_some());
            let found = found.map(|reason| format!("{} ", reason.original())).unwrap_or_default();
            (test.excuse, test.reason) = (failure.excuse, Some((found + &failure.reason).into()));
        }
        Ok::<_, Error>(tests)
    };
    let (mut failures, shown_excused) = (show(&unexcused)?, show(&excused)?);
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
        invocations: 0,
        totals: verdict.totals,
        time_seconds: run.seconds().map(view::tidy_seconds),
        reasons: reasons(&verdict.checks, &problems),
        checks: verdict.checks,
        failures,
        groups,
        excused: shown_excused,
        retried: match verdict.totals.retried {
            0 => Vec::new(),
            _ => with_past(&run.cases_where(Case::was_retried), history, &mut view, context)?,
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

fn with_past(
    cases: &[(&Report, &Case)],
    history: Option<&History>,
    view: &mut View,
    context: &Context,
) -> Result<Vec<Test>, Error> {
    let mut tests = view.tests_with_parents(cases)?;
    let Some(history) = history else { return Ok(tests) };
    context.each(tests.iter_mut().zip(cases), |(test, (report, case))| {
        let marks = history.marks_in_scope(case.id, report.scope(case));
        let classification = history.classify(&marks);
        test.classification = Some(classification.class);
        test.history = Some(Letters::new(&marks, &history.outages, |_| false));
        test.reason.get_or_insert_with(|| classification.reason.into());
    })?;
    Ok(tests)
}

/// What fails the gate comes first.
fn reasons(checks: &[Check], problems: &[Problem]) -> Vec<Masked> {
    let with_status = |status, label: &'static str| {
        let checks = checks.iter().filter(move |check| check.status == status);
        checks.map(move |check| format!("{label}: {}", check.sentence.original()))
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
