//! Reading what the judged run is compared with.

use std::path::PathBuf;

use foldhash::HashSet;

use super::paths::{self, Reading};
use super::request::Plan;
use crate::commands::ending::Ending;
use crate::commands::{Context, Error};
use crate::history::{Baseline, Comparison, Earlier, JudgedPaths, JudgedRun, Loader};
use crate::model::{Completion, Problem, Run};

/// What is to be judged.
pub struct Subject {
    pub reading: Reading,
    pub ending: Ending,
    /// Its reports, which are no part of its history or its baseline.
    pub files: HashSet<PathBuf>,
    pub problems: Vec<Problem>,
}

pub struct Gathered {
    pub history: Option<Earlier>,
    /// An error here leaves a run that cannot be judged, but can still be recorded.
    pub baseline: Result<Option<Baseline>, Error>,
    /// The other runs of the baseline's folder, if they are needed.
    pub baseline_history: Option<Earlier>,
    pub problems: Vec<Problem>,
}

/// Reads the reports that the request names.
pub fn read_paths(plan: &Plan, loader: &Loader, context: &Context) -> Result<Subject, Error> {
    let mut problems = Vec::new();
    let judged = JudgedPaths {
        paths: &plan.request.path.0,
        may_lack: plan.may_lack_reports(),
        run_id: plan.own_run_id(),
        own_folder: plan.request.record.as_ref().map(|to| &*to.folder),
    };
    let (found, other_builds) = judged.find(loader, &mut problems)?;
    let (mut files, matched) = (found.real_paths(), found.parts());
    let given_paths = found.given_paths(&plan.request.path.0);
    let reading = paths::read(found, plan, loader, context)?;
    let ending = Ending {
        exit_codes: plan.request.exit_code.clone(),
        given_paths,
        matched_paths: if matches!(reading, Reading::OneRun(_)) { matched } else { 1 },
        reruns: loader.reruns(&plan.request.rerun.0, &mut files)?,
        applied_reruns: Vec::new(),
        completion: Completion::UNWATCHED,
    };
    for file in other_builds.iter().filter(|_| !plan.history().is_empty()) {
        files.remove(file);
    }
    Ok(Subject { reading, ending, files, problems })
}

/// `files` are the reports of the `run` itself, and `exit_codes` those that it does not hold yet.
pub fn gather(
    run: &Run,
    exit_codes: &[i64],
    files: HashSet<PathBuf>,
    mut problems: Vec<Problem>,
    loader: &Loader,
    plan: &Plan,
    context: &Context,
) -> Result<Gathered, Error> {
    problems.extend(plan.request.build.ignored_commit(&plan.build));
    let judged = &JudgedRun::new(run, plan.with_build(&run.info), files);
    let (selection, policy, now) = (plan.selection(), &plan.policy, context.now);
    let compared = Comparison { loader, judged, selection, policy, now };
    let baseline = (!plan.baseline().is_empty())
        .then(|| compared.baseline(plan.baseline(), &mut problems))
        .transpose();
    let history = (!plan.history().is_empty())
        .then(|| compared.history(plan.history(), &mut problems))
        .transpose()?;
    let is_recorded =
        matches!(&baseline, Ok(Some(baseline)) if baseline.run.info.recorded.is_some());
    let has_failed = exit_codes.iter().chain(&judged.info.exit_codes).any(|code| *code != 0);
    let is_needed = is_recorded && has_failed && history.is_none();
    let baseline_history =
        is_needed.then(|| compared.beside_baseline(plan.baseline())).transpose()?;
    Ok(Gathered { history, baseline, baseline_history, problems })
}
