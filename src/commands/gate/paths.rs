//! What the gate's own paths are: the parts of one run, or successive runs.

use std::path::PathBuf;

use super::request::Plan;
use crate::analysis::mostly_repeat;
use crate::assemble::{compare_unread_failures, count_once, merge_runs};
use crate::commands::{Context, Error};
use crate::history::{Loader, builds_and_earlier_attempts, sort, undated_among_unordered};
use crate::input::{self, Found, differ_only_in_digits};
use crate::model::{Code, Order, Problem, Run};
use crate::policy::rules::MAX_FLAKY_RATE;
use crate::text::count;

pub enum Reading {
    OneRun(Box<Run>),
    Runs {
        /// Oldest first.
        earlier: Vec<Run>,
        latest: Box<Run>,
        /// They might as well be the legs of a matrix.
        is_guess: bool,
    },
}

impl Reading {
    pub fn judged(&self) -> &Run {
        match self {
            Self::OneRun(run) | Self::Runs { latest: run, .. } => run,
        }
    }
}

pub fn read(
    found: Found,
    plan: &Plan,
    loader: &Loader,
    context: &Context,
) -> Result<Reading, Error> {
    let (request, paths) = (plan.request, &plan.request.path.0);
    let is_one_run = request.one_run || !plan.history().is_empty();
    let sources = if is_one_run || found.parts() <= 1 && !request.runs {
        found.into_one_run(paths)
    } else {
        found.into_runs(&context.workspace)
    };
    let mut parts = loader.parts(&sources)?;
    parts.retain(|part| part.info.is_build());
    let (mut runs, earlier_attempts) = builds_and_earlier_attempts(parts, &loader.reader.ids());
    let own_id = plan.own_run_id();
    if is_one_run || runs.is_empty() || runs.len() == 1 && !request.runs {
        return Ok(Reading::OneRun(Box::new(whole(runs, own_id, paths))));
    }
    // A directory without reports is a run that died. A file that is no report is no run.
    let is_file = |run: &Run| context.workspace.dir.join(&run.info.source).is_file();
    let skipped_files = runs.extract_if(.., |run| run.reports.is_empty() && is_file(run));
    let skipped_files: Vec<Problem> = skipped_files.flat_map(|run| run.problems).collect();
    sort(&mut runs, plan.settings.order)?;
    let id_count = loader.reader.ids().len();
    if !request.runs
        && !mostly_repeat(runs.iter().map(|run| run.cases().map(|case| case.id)), id_count)
    {
        sort(&mut runs, Some(Order::Path))?;
        let mut run = whole(runs, own_id, paths);
        count_once(&mut run, &loader.reader.ids());
        run.problems.extend(skipped_files);
        compare_unread_failures(&mut run, &loader.reader.ids());
        return Ok(Reading::OneRun(Box::new(run)));
    }
    if let Some(undated) = undated_among_unordered(&runs, plan.settings.order) {
        return Err(Error::request(
            format!(
                "{}: the run has no timestamp, and the others' times contradict the order of their paths, \
                 so the latest is not known",
                undated.source
            ),
            "Give --order path if the paths are in order, or leave that run out.",
        ));
    }
    let is_guess = !are_surely_successive(&runs, plan);
    runs.splice(..0, earlier_attempts);
    sort(&mut runs, plan.settings.order)?;
    // Another build may have been recorded since the one that is asking.
    if let Some(own) = runs.iter().rposition(|run| own_id.is_some() && run.info.run_id() == own_id)
    {
        runs.truncate(own + 1);
    }
    let mut latest = Box::new(runs.pop().unwrap_or_default());
    latest.problems.extend(skipped_files);
    compare_unread_failures(&mut latest, &loader.reader.ids());
    Ok(Reading::Runs { earlier: runs, latest, is_guess })
}

fn are_surely_successive(runs: &[Run], plan: &Plan) -> bool {
    let rate = plan.request.limits.get(&MAX_FLAKY_RATE);
    let is_series = runs.iter().all(|run| run.info.recorded.is_some())
        || differ_only_in_digits(runs.iter().map(|run| run.info.source.as_str()));
    let are_builds = runs.iter().all(|run| run.info.ci_run.is_some());
    plan.request.runs || are_builds || is_series && rate.is_some_and(|rate| rate.number() > 0.0)
}

/// Other builds that were recorded beside this one must not stand in for its missing shards.
fn whole(mut runs: Vec<Run>, own_id: Option<&str>, paths: &[PathBuf]) -> Run {
    let is_recorded_here = own_id.is_some() && runs.iter().any(|run| run.info.run_id() == own_id);
    let is_other_build =
        |run: &mut Run| is_recorded_here && run.info.run_id().is_some_and(|id| Some(id) != own_id);
    let others = runs.extract_if(.., is_other_build).count();
    let is_named = runs.len() == 1;
    let mut run = merge_runs(runs);
    if !is_named {
        run.info.source = input::name_of(paths);
    }
    if others > 0 {
        let message = format!(
            "only this build is judged, and not the {} recorded beside it",
            count(others, "other build")
        );
        run.problems.push(Problem::new(Code::OtherRecordings, message));
    }
    run
}
