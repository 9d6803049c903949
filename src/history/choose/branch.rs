//! Whose runs are evidence. A change must have had no hand in what excuses it.

use foldhash::{HashMap, HashSet};

use crate::assemble::RunLike;
use crate::model::RunInfo;

/// With this many builds of its own, a branch is no change under review, but a line of releases.
pub const LONG_LIVED: usize = 20;
/// As the branch that gives evidence, it leaves only the runs without a branch. No branch has this name.
pub const NO_BRANCH: &str = "";
const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

/// The branch whose runs give evidence about `judged`, unless the user names one. `None` for all.
///
/// `past` is oldest first. `is_readable` tells whether a run is more than a sound header,
/// and is asked as little as it can be.
pub fn evidence_branch<T: RunLike>(
    judged: &RunInfo,
    default_branch: Option<&str>,
    past: &[T],
    is_readable: impl Fn(&T) -> bool,
) -> Option<String> {
    let own = judged.branch.as_deref().filter(|_| !judged.is_branch_local);
    if judged.target.is_some() || own.is_none() && judged.ci_run.is_none() {
        return judged.target.clone();
    }
    let mut runs_by_branch: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, run) in past
        .iter()
        .map(T::info)
        .enumerate()
        .filter(|(_, run)| run.target.is_none() && run.is_build())
    {
        if let Some(branch) = &run.branch {
            runs_by_branch.entry(branch).or_default().push(index);
        }
    }
    let runs_of = |branch: &str| runs_by_branch.get(branch).map_or(&[][..], Vec::as_slice);
    let build = |index: &usize| past[*index].info().run_id().ok_or(*index);
    let builds_of = |branch: &str| runs_of(branch).iter().map(build).collect::<HashSet<_>>().len();
    let default =
        default_branch.into_iter().chain(USUAL_DEFAULTS).find(|branch| builds_of(branch) > 0);
    let Some(own) = own else { return default.map(str::to_owned) };

    let is_default = default_branch.map_or(USUAL_DEFAULTS.contains(&own), |default| default == own);
    // A pull request shows that its target is there, and its own branch is only a change.
    let mut lines =
        past.iter().map(T::info).filter_map(|run| run.target.as_ref().or(run.branch.as_ref()));
    let is_alone = lines.all(|branch| branch == own);
    let is_long_lived = |branch: &str| {
        let (mut builds, newest_first) = (HashSet::default(), runs_of(branch).iter().rev());
        let mut readable = newest_first.filter(|index| is_readable(&past[**index]));
        builds_of(branch) >= LONG_LIVED
            && readable.any(|index| builds.insert(build(index)) && builds.len() >= LONG_LIVED)
    };
    // It may be a default branch of another name. With fewer builds, it may be any change.
    let oldest_long_lived = || {
        let first = |branch: &&str| runs_of(branch).first().copied().unwrap_or(past.len());
        let older = runs_by_branch.keys().copied().filter(|branch| first(branch) < first(&own));
        older.filter(|branch| is_long_lived(branch)).min_by_key(first)
    };
    let branch = if is_default && builds_of(own) == 0 {
        default.unwrap_or(own)
    } else if is_default || is_alone || is_long_lived(own) {
        own
    } else {
        default.or_else(oldest_long_lived).unwrap_or(NO_BRANCH)
    };
    Some(branch.to_owned())
}

/// A run without a branch always is. A pull request's never is: a fork's may be called `main`.
pub fn is_evidence(run: &RunInfo, branch: Option<&str>) -> bool {
    run.target.is_none()
        && branch.zip(run.branch.as_deref()).is_none_or(|(wanted, own)| wanted == own)
}

/// Whether a run that is no evidence tested an earlier state of the change that `judged` tests.
pub fn is_same_change(run: &RunInfo, judged: &RunInfo, evidence_branch: Option<&str>) -> bool {
    let is_evidence_itself = judged.target.is_none() && judged.branch.as_deref() == evidence_branch;
    // A merge queue tests a pull request on a new branch each time.
    let requests = run.pull_request.as_ref().zip(judged.pull_request.as_ref());
    requests.map_or(run.branch == judged.branch, |(a, b)| a == b) && !is_evidence_itself
}
