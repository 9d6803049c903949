//! Choosing and reading the run that the judged one is compared with.

use foldhash::HashSet;

use super::own_run::OwnRun;
use super::request::Plan;
use crate::analysis::Outline;
use crate::assemble::{CodeAge, code_ages, is_evidence, join_parts, latest_executions, remove_own};
use crate::commands::Error;
use crate::commands::load::{self, Listed, Loader};
use crate::input::{self, Depth, File, Group};
use crate::model::{Code, Problem, Run, RunInfo};

/// A parallel job's `--keep` may remove the chosen recording. The folder is then listed again.
const TRIES: usize = 3;

pub struct Baseline {
    pub run: Run,
    /// It is an earlier build of the judged branch or commit, and not of a pull request's target.
    pub is_own_last_build: bool,
}

pub fn read(
    plan: &Plan,
    loader: &Loader,
    own: &OwnRun,
    problems: &mut Vec<Problem>,
) -> Result<Option<Baseline>, Error> {
    if plan.baseline().is_empty() {
        return Ok(None);
    }
    let was_removed = |result: &Result<_, Error>| match result {
        Err(Error::Input(error)) => error.is_removed_recording(),
        _ => false,
    };
    let mut tries = std::iter::repeat_with(|| choose(plan, loader, own)).take(TRIES);
    let run =
        tries.find(|result| !was_removed(result)).unwrap_or_else(|| choose(plan, loader, own))?;
    let (ours, theirs) = (&own.info, &run.info);
    // Reports without times can be the same bytes in every build.
    let is_other_build = ours.run_id().zip(theirs.run_id()).is_some_and(|(a, b)| a != b);
    let holds_red_copy = run.reports.iter().any(|report| own.red_digests.contains(&report.digest));
    if !is_other_build && (run.content() == own.content || holds_red_copy) {
        let message =
            "--baseline holds the judged reports or a copy, so they are compared with themselves";
        problems.push(Problem::new(Code::OwnBaseline, message));
    }
    let is_own_branch =
        ours.target.is_none() && ours.branch.is_some() && ours.branch == theirs.branch;
    let is_own_last_build = is_own_branch || ours.commit.is_some() && ours.commit == theirs.commit;
    Ok(Some(Baseline { run, is_own_last_build }))
}

/// Reports make one run. Of recorded runs, one is chosen to join them.
fn choose(plan: &Plan, loader: &Loader, own: &OwnRun) -> Result<Run, Error> {
    let paths = plan.baseline();
    let mut groups = loader.find(paths, Depth::FolderOnly, false)?.into_one_run(paths);
    if !groups.iter().flat_map(|group| &group.files).all(|file| own.files.contains(&file.real)) {
        load::leave_out(&mut groups, &mut own.files.clone());
    }
    let recordings = groups.extract_if(.., |group| group.files.iter().any(File::is_recording));
    let recordings: Vec<File> = recordings.flat_map(|group| group.files).collect();
    let mut runs = loader.all(&groups)?;
    let mut listed = loader.list(&recordings);
    listed.retain(|result| !result.as_ref().is_err_and(input::Error::is_removed_recording));
    let listed =
        loader.of_variant(listed.into_iter().collect::<Result<_, _>>()?, runs.is_empty())?;
    runs.extend(newest_finished(join_parts(listed), plan, loader, own)?);
    let baseline = load::merge(runs);
    if baseline.cases().any(|case| case.mark().is_execution()) {
        return Ok(baseline);
    }
    let (cause, advice) = if recordings.is_empty() {
        (
            "no test was executed in the baseline",
            "Give --baseline the reports of an earlier build whose tests ran.",
        )
    } else {
        (
            "no recorded run can be the baseline",
            "It takes a finished run of another build, and not of newer code, on the target or default \
             branch. If that has another name than main or master, give it as --history-branch.",
        )
    };
    Err(Error::request(format!("{}: {cause}", input::name_of(paths)), advice))
}

/// The newest build that may give evidence and ran to its end. Only those tried are read whole.
fn newest_finished(
    mut listed: Vec<Listed>,
    plan: &Plan,
    loader: &Loader,
    own: &OwnRun,
) -> Result<Option<Run>, Error> {
    load::sort(&mut listed, None)?;
    // With an earlier attempt at this build as its baseline, trying again would excuse anything.
    let is_own_build = |run: &RunInfo| own.info.run_id().is_some_and(|id| run.run_id() == Some(id));
    let all: Vec<RunInfo> = listed.iter().map(|run| run.info.clone()).collect();
    remove_own(&mut listed, own.info.ci_run.as_ref(), own.content);
    let infos: Vec<_> = listed.iter().map(|run| &run.info).collect();
    let branch = plan.evidence_branch(&own.info, &infos, &|at| loader.is_readable(&listed[at]));
    let is_candidate = |run: &RunInfo| is_evidence(run, branch.as_deref()) && !is_own_build(run);
    // Where run ids have no order, only the judged code's own earlier builds show how old it is.
    let is_own_code = |run: &RunInfo| {
        let is_own_commit = run.commit.is_some() && run.commit == own.info.commit;
        is_own_build(run) || is_own_commit && run.branch == own.info.branch
    };
    let dated = all.iter().filter(|run| is_candidate(run) || is_own_code(run));
    let newer = of_newer_code(dated.collect(), &own.info);
    // Newer code may hold the very change that is judged, and with it its failures.
    listed.retain(|run| is_candidate(&run.info) && !newer.contains(run.info.source.as_str()));
    let code_ages = code_ages(&listed.iter().map(|run| &run.info).collect::<Vec<_>>(), &own.info);
    let mut candidates: Vec<_> = listed.iter().zip(code_ages).rev().collect();
    candidates.sort_by_key(|(_, code_age)| *code_age);
    for (candidate, _) in candidates {
        let is_attempt = |run: &&Listed| {
            std::ptr::eq(*run, candidate)
                || run.info.run_id().is_some_and(|id| candidate.info.run_id() == Some(id))
        };
        let files = listed.iter().filter(is_attempt).flat_map(|run| &run.files);
        let parts = loader.parts(&files.cloned().map(Group::of_recording).collect::<Vec<_>>())?;
        let run = latest_executions(parts, &loader.reader.ids());
        if Outline::of(&run).is_finished(&plan.policy.allowed()) {
            return Ok(Some(run));
        }
    }
    Ok(None)
}

/// The sources of the `runs` that tested newer code than `judged`.
fn of_newer_code<'r>(runs: Vec<&'r RunInfo>, judged: &RunInfo) -> HashSet<&'r str> {
    // One run with another kind of id must not hide the order of the rest.
    let digits = |run: &RunInfo| {
        run.run_id().filter(|id| id.bytes().all(|byte| byte.is_ascii_digit())).map(str::len)
    };
    let alike = runs.iter().copied().filter(|run| digits(run) == digits(judged)).collect();
    let ahead = |runs: Vec<&'r RunInfo>| {
        let code_ages = code_ages(&runs, judged);
        runs.into_iter()
            .zip(code_ages)
            .filter(|(_, code_age)| *code_age == CodeAge::NewerThanJudged)
    };
    ahead(runs).chain(ahead(alike)).map(|(run, _)| run.source.as_str()).collect()
}
