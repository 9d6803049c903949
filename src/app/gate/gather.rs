//! Reading all that the gate needs, and deciding what its paths are.

use std::path::PathBuf;

use foldhash::HashSet;

use super::request::Plan;
use crate::analysis::Snapshot;
use crate::app::ending::Ending;
use crate::app::load::{self, Loader};
use crate::app::{Context, Error};
use crate::input::{self, Depth, Group};
use crate::model::{CiRun, Code, Ids, Problem, Run};
use crate::policy::rules::MAX_FLAKY_RATE;
use crate::runs::{Order, differ_only_in_digits, is_evidence, mostly_repeat, remove_own};

pub enum Reading {
    OneRun(Box<Run>),
    Runs {
        /// Oldest first.
        runs: Vec<Run>,
        /// The problems of files that are no run, as they are no report.
        skipped_files: Vec<Problem>,
        /// They might as well be the legs of a matrix.
        is_guess: bool,
    },
}

pub struct Gathered<'a> {
    pub ids: Ids,
    pub ending: Ending<'a>,
    /// Oldest first, without the judged run.
    pub history: Option<Vec<Snapshot>>,
    pub baseline: Option<Run>,
    pub problems: Vec<Problem>,
}

/// What tells the judged run from others.
struct OwnRun<'a> {
    files: HashSet<PathBuf>,
    ci_run: Option<&'a CiRun>,
    content: u128,
}

pub fn gather<'a>(plan: &Plan<'a>, context: &Context) -> Result<(Reading, Gathered<'a>), Error> {
    let mut loader = Loader::new(context, plan.settings.repeats, plan.settings.variant.as_deref());
    let mut files = HashSet::default();
    loader.reader.digests = !plan.history().is_empty() || !plan.baseline().is_empty();
    let (reading, matched_paths) = read_paths(plan, &loader, context, &mut files)?;
    let reruns = loader.reruns(&plan.request.rerun.0, &mut files)?;
    loader.reader.digests = false;
    let ending = Ending { exit_codes: &plan.request.exit_code, matched_paths, reruns };
    let run = match &reading {
        Reading::OneRun(run) => Some(&**run),
        Reading::Runs { runs, .. } => runs.last(),
    };
    let judged = OwnRun {
        files,
        ci_run: run.and_then(|run| run.info.ci_run.as_ref()).or(plan.build.ci_run.as_ref()),
        content: run.map_or(0, Run::content),
    };
    let mut problems = Vec::new();
    let baseline = read_baseline(plan, &loader, &judged, &mut problems)?;
    let history = read_history(plan, &loader, context, judged, &mut problems)?;
    Ok((reading, Gathered { ids: loader.reader.into_ids(), ending, history, baseline, problems }))
}

fn read_paths(
    plan: &Plan,
    loader: &Loader,
    context: &Context,
    files: &mut HashSet<PathBuf>,
) -> Result<(Reading, usize), Error> {
    let (request, paths) = (plan.request, &plan.request.path.0);
    let found = loader.find(paths, Depth::FolderOnly, plan.may_lack_reports())?;
    files.extend(found.files().map(|file| file.real.clone()));
    let matched = found.parts();
    let is_one_run = request.one_run || !plan.history().is_empty();
    let groups = if is_one_run || found.parts() <= 1 && !request.runs {
        found.into_one_run(paths)
    } else {
        found.into_runs(&context.workspace)
    };
    let mut runs = loader.all(&groups)?;
    let repeat = |runs: &[Run]| {
        let id_count = loader.reader.ids().len();
        mostly_repeat(runs.iter().map(|run| run.cases().map(|case| case.id)), id_count)
    };
    if is_one_run || runs.is_empty() || runs.len() == 1 && !request.runs {
        return Ok((Reading::OneRun(Box::new(whole(runs, paths))), matched));
    }
    // A directory without reports is a run that died. A file that is no report is no run.
    let is_file = |run: &Run| context.workspace.dir.join(&run.info.source).is_file();
    let skipped_files = runs.extract_if(.., |run| run.reports.is_empty() && is_file(run));
    let skipped_files = skipped_files.flat_map(|run| run.problems).collect();
    load::sort(&mut runs, plan.settings.order)?;
    if !request.runs && !repeat(&runs) {
        load::sort(&mut runs, Some(Order::Path))?;
        let mut run = whole(runs, paths);
        run.problems.extend(skipped_files);
        return Ok((Reading::OneRun(Box::new(run)), matched));
    }
    let tolerates_flakes =
        request.limits.get(&MAX_FLAKY_RATE).is_some_and(|rate| rate.number() > 0.0);
    let is_series = runs.iter().all(|run| run.info.recorded.is_some())
        || differ_only_in_digits(runs.iter().map(|run| run.info.source.as_str()));
    let are_builds = runs.iter().all(|run| run.info.ci_run.is_some());
    let is_certain = request.runs || are_builds || tolerates_flakes && is_series;
    Ok((Reading::Runs { runs, skipped_files, is_guess: !is_certain }, 1))
}

fn whole(runs: Vec<Run>, paths: &[PathBuf]) -> Run {
    let is_named = runs.len() == 1;
    let mut run = load::merge(runs);
    if !is_named {
        run.info.source = input::name_of(paths);
    }
    run
}

/// Reports make one run. Of recorded runs, the newest that may give evidence stands.
fn read_baseline(
    plan: &Plan,
    loader: &Loader,
    judged: &OwnRun,
    problems: &mut Vec<Problem>,
) -> Result<Option<Run>, Error> {
    let paths = plan.baseline();
    if paths.is_empty() {
        return Ok(None);
    }
    let mut groups = loader.find(paths, Depth::FolderOnly, false)?.into_one_run(paths);
    if groups.iter().flat_map(|group| &group.files).all(|file| judged.files.contains(&file.real)) {
        let message =
            "--baseline holds only the judged reports, so they are compared with themselves";
        problems.push(Problem::new(Code::OwnBaseline, message));
    } else {
        load::leave_out(&mut groups, &mut judged.files.clone());
    }
    let mut runs = loader.all(&groups)?;
    let mut recorded: Vec<Run> = runs.extract_if(.., |run| run.info.recorded.is_some()).collect();
    load::sort(&mut recorded, None)?;
    remove_own(&mut recorded, judged.ci_run, judged.content);
    // With an earlier attempt at this build as its baseline, trying again would excuse anything.
    recorded.retain(|run| {
        run.info.ci_run.as_ref().zip(judged.ci_run).is_none_or(|(a, b)| a.id != b.id)
    });
    runs.extend(
        recorded.into_iter().rfind(|run| is_evidence(&run.info, plan.history_branch.as_deref())),
    );
    let baseline = load::merge(runs);
    if !baseline.cases().any(|case| case.mark().is_execution()) {
        return Err(Error::request(
            format!("{}: no test was executed in the baseline", input::name_of(paths)),
            "Give --baseline the reports of an earlier build whose tests ran.",
        ));
    }
    Ok(Some(baseline))
}

fn read_history(
    plan: &Plan,
    loader: &Loader,
    context: &Context,
    mut judged: OwnRun,
    problems: &mut Vec<Problem>,
) -> Result<Option<Vec<Snapshot>>, Error> {
    if plan.history().is_empty() {
        return Ok(None);
    }
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    for path in plan
        .history()
        .chunks(1)
        .filter(|path| context.workspace.resolve(&path[0]).map_or(true, |real| seen.insert(real)))
    {
        match loader.find(path, Depth::Any, true) {
            Ok(files) => found.push((path, files)),
            Err(Error::Input(error)) if error.is_damage() => {
                problems.push(Problem::new(Code::UnreadableHistory, format!("left out: {error}")));
            }
            Err(error) => return Err(error),
        }
    }
    let names: Vec<_> = found.iter().map(|(_, files)| files.names_in_directory()).collect();
    let mut groups: Vec<Group> = Vec::new();
    for (index, (path, files)) in found.into_iter().enumerate() {
        // Directories that each hold a `linux.xml` are builds, and that file is one of their legs.
        let mut others = names.iter().enumerate().filter(|(other, _)| *other != index);
        let is_one_run = others.any(|(_, other)| !other.is_disjoint(&names[index]));
        groups.extend(if is_one_run {
            files.into_one_run(path)
        } else {
            files.into_runs(&context.workspace)
        });
    }
    load::leave_out(&mut groups, &mut judged.files);
    let mut past = loader.past(&groups, plan.settings.order, false, |run| Snapshot::of(&run))?;
    remove_own(&mut past.runs, judged.ci_run, judged.content);
    problems.append(&mut past.problems);
    Ok(Some(past.runs))
}
