//! `diagnose`: making a flaky test fail on demand, and saying why it does.

mod past;
mod steps;
mod wording;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::past::FailedRuns;
use super::config::learn_secrets;
use super::focus::focus;
use super::hunt_line::HuntLine;
use super::meetings::surroundings;
use super::view::{View, round_to_thousandths};
use super::{Context, Error};
use crate::answer::{DiagnoseAnswer, Problem, SCHEMA_VERSION, Tried};
use crate::execute::{self, CommandExecutor, CommandRequest, Tests};
use crate::model::{Case, Cause, Report};
use crate::repository::Locator;
use crate::strategies::diagnose::{self, Question, Stopped};
use crate::strategies::{Miss, ruled_out_rate};
use crate::text::Masked;

#[derive(Debug, Default)]
pub struct DiagnoseRequest {
    pub test: String,
    pub command: CommandRequest,
    pub budget: Duration,
    /// Runs whose failures of the test are the ones to look for.
    pub history: Vec<PathBuf>,
    pub variant: Option<String>,
}

pub fn diagnose(
    request: &DiagnoseRequest,
    executor: &dyn CommandExecutor,
    context: &Context,
) -> Result<DiagnoseAnswer, Error> {
    let (started, loader) = (Instant::now(), context.loader(None, request.variant.as_deref()));
    learn_secrets(context);
    let mut past = FailedRuns::read(&request.history, &request.test, &loader)?;
    let locate =
        |report: &Report, case: &Case| Locator::new(&context.workspace).locate(report, case);
    let work = |tests: &mut dyn Tests, first| {
        let past = |id| past.of(id, &loader.reader.ids(), &locate);
        let budget = request.budget.saturating_sub(started.elapsed());
        let found = diagnose::diagnose(
            tests,
            &Question { name: &request.test, budget, locate: &locate, past: &past },
            first,
        )?;
        let steps = steps::of(&found, tests, HuntLine::of(&request.command));
        Ok((found, steps))
    };
    let around = surroundings(&request.command, &loader, context);
    let ((found, [reproduce, verify]), runner) =
        match focus(&request.command, (executor, around), Some(request.budget), &work) {
            Err(Miss::OutOfTime) => return Ok(unfinished(request, started)),
            found => found.map_err(execute::Error::from)?,
        };
    let ids = loader.reader.into_ids();
    let spell = |test: &usize| Masked::from(ids.spelling(found.tests[*test].id));
    let mut view = View::new(context, &ids);
    let mut show = |report: &Report| view.test(report, &report.cases[0]);
    let failure = found.failure.as_ref().map(&mut show).unwrap_or_default();
    let other = found.other_failure.as_ref().map(|(report, count)| (show(report), *count));
    let (proof, target) = (&found.proof, found.tests[found.target].id);
    let culprits =
        proof.failing.ahead.iter().chain(proof.passing.iter().flat_map(|trial| &trial.ahead));
    let culprits =
        culprits.filter(|_| matches!(proof.cause, Cause::Polluted | Cause::NeedsOtherTest));
    let culprits = Vec::from_iter(culprits.map(spell));
    past.problems.extend(past.lacks(target, &ids));
    past.problems.extend(wording::problems(&found, other, request.budget));
    let is_clean = proof.cause == Cause::NotReproduced && proof.with.runs > 0;
    Ok(DiagnoseAnswer {
        schema_version: SCHEMA_VERSION,
        id: spell(&found.target),
        runner,
        cause: proof.cause,
        reason: wording::reason(&found, &culprits),
        labels: wording::labels(&found),
        culprits,
        with: proof.with,
        without: proof.without,
        ruled_out_rate: is_clean.then(|| round_to_thousandths(ruled_out_rate(proof.with.runs))),
        message: failure.cause.or(failure.message),
        details: failure.details,
        file: failure.file,
        line: failure.line,
        reproduce,
        verify,
        tried: found
            .tried
            .iter()
            .map(|(factor, counts)| Tried { factor: *factor, counts: *counts })
            .collect(),
        not_varied: found.not_varied,
        starts: found.starts,
        seconds: round_to_thousandths(started.elapsed().as_secs_f64()),
        problems: Problem::list(past.problems),
    })
}

/// The budget ran out before the test was found.
fn unfinished(request: &DiagnoseRequest, started: Instant) -> DiagnoseAnswer {
    let hunt = Masked::new(&HuntLine::of(&request.command).check(10, &[&request.test], &[]));
    DiagnoseAnswer {
        schema_version: SCHEMA_VERSION,
        id: Masked::new(&request.test),
        reason: "The command did not get to the test in time.".into(),
        labels: ["alone".into(), String::new()],
        reproduce: hunt.clone(),
        verify: hunt,
        seconds: round_to_thousandths(started.elapsed().as_secs_f64()),
        problems: Problem::list(vec![wording::stopped(Stopped::OutOfTime, None, request.budget)]),
        ..DiagnoseAnswer::default()
    }
}
