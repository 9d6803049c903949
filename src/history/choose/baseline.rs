//! Which recorded builds may be the baseline.

use foldhash::HashSet;

use super::branch::is_evidence;
use super::builds::Listed;
use super::code_age::code_ages;
use super::judged_run::JudgedRun;
use super::selection::Selection;
use crate::model::{CodeAge, RunInfo};

/// Leaves those of the `runs`, which are oldest first, that may give evidence. Returns their indexes,
/// the best first.
pub fn baseline_candidates(
    runs: &mut Vec<Listed>,
    judged: &JudgedRun,
    selection: Selection,
    is_readable: impl Fn(&Listed) -> bool,
) -> Vec<usize> {
    let all: Vec<RunInfo> = runs.iter().map(|run| run.info.clone()).collect();
    judged.remove_from(runs);
    let judged = &judged.info;
    let branch = selection.evidence_branch(judged, runs, is_readable);
    // With an earlier attempt at this build as its baseline, trying again would excuse anything.
    let is_candidate = |run: &RunInfo| {
        run.is_build() && is_evidence(run, branch.as_deref()) && !run.is_same_build(judged)
    };
    // Where run ids have no order, only the judged code's own earlier builds show how old it is.
    let is_own_code = |run: &RunInfo| {
        run.is_same_build(judged) || run.is_same_commit(judged) && run.branch == judged.branch
    };
    let dated = all.iter().filter(|run| is_candidate(run) || is_own_code(run));
    let newer = of_newer_code(dated.collect(), judged);
    // Newer code may hold the very change that is judged, and with it its failures.
    runs.retain(|run| is_candidate(&run.info) && !newer.contains(run.info.source.as_str()));
    let ages = code_ages(&runs.iter().map(|run| &run.info).collect::<Vec<_>>(), judged);
    let mut best_first: Vec<usize> = (0..runs.len()).rev().collect();
    best_first.sort_by_key(|index| ages[*index]);
    best_first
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
