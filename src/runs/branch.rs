//! Whose runs are evidence. A change must have had no hand in what excuses it.

use crate::model::RunInfo;

/// With this many runs of its own, a branch is no change under review, but a line of releases.
const LONG_LIVED: usize = 20;
const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

/// The branch whose runs give evidence about `judged`, unless the user names one. `None` for all.
pub fn evidence_branch(
    judged: &RunInfo,
    default_branch: Option<&str>,
    past: &[&RunInfo],
) -> Option<String> {
    if judged.target.is_some() || judged.branch.is_none() && judged.ci_run.is_none() {
        return judged.target.clone();
    }
    let builds_of = |branch: &str| {
        let runs =
            past.iter().filter(|run| run.target.is_none() && run.branch.as_deref() == Some(branch));
        let builds = runs.enumerate().map(|(index, run)| run.run_id().ok_or(index));
        builds.collect::<foldhash::HashSet<_>>().len()
    };
    let own = judged.branch.as_deref();
    let is_default =
        |own: &&str| default_branch.map_or(USUAL_DEFAULTS.contains(own), |default| default == *own);
    let trusted = own.filter(|own| is_default(own) || builds_of(own) >= LONG_LIVED);
    let candidates = trusted.into_iter().chain(default_branch).chain(USUAL_DEFAULTS);
    candidates.into_iter().find(|branch| builds_of(branch) > 0).map(str::to_owned)
}

/// A run without a branch always is. A pull request's never is: a fork's may be called `main`.
pub fn is_evidence(run: &RunInfo, branch: Option<&str>) -> bool {
    run.target.is_none()
        && branch.zip(run.branch.as_deref()).is_none_or(|(wanted, own)| wanted == own)
}

/// Whether a run that is no evidence tested an earlier state of the change that `judged` tests.
pub fn is_same_change(run: &RunInfo, judged: &RunInfo, evidence_branch: Option<&str>) -> bool {
    let is_evidence_itself = judged.target.is_none() && judged.branch.as_deref() == evidence_branch;
    let is_other_request =
        run.pull_request.as_ref().zip(judged.pull_request.as_ref()).is_some_and(|(a, b)| a != b);
    run.branch == judged.branch && !is_evidence_itself && !is_other_request
}
