//! `gate --record`: keeping a judged run, with what was decided.

use super::judge::Judged;
use super::request::Plan;
use crate::commands::Context;
use crate::history::Recorder;
use crate::model::{Code, Completion, Excuse, Ids, Level, Problem, Report};
use crate::policy::Status;
use crate::text::Masked;

/// Returns the recording's file. Failing to record only adds a problem to the verdict.
pub fn record(
    judged: &mut Judged,
    is_decided: bool,
    ids: &Ids,
    completion: &Completion,
    plan: &Plan,
    context: &Context,
) -> Option<Masked> {
    let Judged { run, verdict, digests, .. } = judged;
    // A shard that died must be there for the gate that judges them all.
    let has_died = run.problems.iter().any(|problem| {
        matches!(problem.code, Code::Interrupted | Code::MissingReport | Code::StaleReport)
    });
    let to = plan.request.record.as_ref().filter(|_| has_died || !run.reports.is_empty())?;
    let reports = run.reports.len();
    if reports == 0 {
        run.reports.push(Report { source: run.info.source.clone(), ..Report::default() });
    }
    for failure in &verdict.failures {
        run.case_mut(failure.case).full_result_mut().excuse = failure.excuse;
    }
    let unverified = verdict
        .problems
        .iter()
        .filter(|problem| is_decided && problem.code == Code::UnverifiedExit);
    run.problems
        .extend(unverified.map(|problem| Problem::new(problem.code, problem.message.clone())));
    // A later gate may let through a failure that this one did not.
    run.problems.extend(completion.problem());
    let failed_rules = verdict.checks.iter().filter(|check| check.status == Status::Fail);
    let failed_rules = failed_rules.map(|check| format!("FAIL: {}", check.sentence.original()));
    let denials = verdict.problems.iter().filter(|problem| problem.level == Level::Deny);
    let denials = denials.map(|it| format!("FAIL: {}: {}", it.code, it.message.original()));
    let recorder = Recorder {
        folder: &to.folder,
        keep: to.keep,
        variant: plan.variant(),
        build: &context.build,
        content: digests.content,
        evidence: &digests.evidence,
        decision: is_decided.then(|| verdict.decision()),
        reasons: failed_rules.chain(denials).map(Masked::from).collect(),
        is_fresh: true,
        now: context.now,
    };
    let added = recorder.add(run, ids, &context.loader(None, None));
    run.reports.truncate(reports);
    match added {
        Ok(added) => Some(added.file.display().to_string().into()),
        Err(error) => {
            let message =
                format!("the run was not recorded: {}", error.message().replace('\n', ". "));
            let mut problem = Problem::new(Code::NotRecorded, message);
            // A flake is excused twice in a row at most, and a red that is lost cannot be counted.
            if verdict.failures.iter().any(|failure| failure.excuse == Some(Excuse::Flaky)) {
                problem.level = Level::Deny;
            }
            verdict.problems.push(plan.policy.levelled(problem));
            None
        }
    }
}
