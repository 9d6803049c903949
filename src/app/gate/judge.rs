//! From what was read to a judged run, which owns all that its verdict refers to.

use super::gather::{Gathered, Reading};
use super::request::Plan;
use crate::analysis::{History, Method, Snapshot, unrelated};
use crate::app::ending::Digests;
use crate::app::{Error, load};
use crate::model::{Code, Problem, Run};
use crate::policy::{self, Evidence, Verdict};
use crate::runs::{is_evidence, keep_newest};
use crate::text::count;

pub struct Judged {
    /// After its reruns.
    pub run: Run,
    /// It is the latest of several that the gate's paths hold.
    pub is_latest: bool,
    /// Ends with the run itself.
    pub history: Option<History>,
    pub verdict: Verdict,
    pub digests: Digests,
}

pub fn judge(reading: Reading, gathered: &Gathered, plan: &Plan) -> Result<Judged, Error> {
    let (mut runs, skipped_files, is_guess) = match reading {
        Reading::OneRun(run) => return Ok(judge_run(*run, None, gathered, plan)),
        Reading::Runs { runs, skipped_files, is_guess } => (runs, skipped_files, is_guess),
    };
    let mut latest = runs.pop().unwrap_or_default();
    latest.problems.extend(skipped_files);
    let earlier = Some(runs.iter().map(Snapshot::of).collect());
    if !is_guess {
        return Ok(judge_run(latest, earlier, gathered, plan));
    }
    runs.push(latest.clone());
    let (sources, judged) = (runs.len(), judge_run(latest, earlier, gathered, plan));
    let passes = judged.verdict.passes();
    if judge_run(load::merge(runs), None, gathered, plan).verdict.passes() != passes {
        return Err(ambiguous(sources, &judged.run.info.source, passes));
    }
    Ok(judged)
}

/// A guess never decides a build.
fn ambiguous(sources: usize, latest: &str, passes_as_runs: bool) -> Error {
    let (as_runs, as_one) = if passes_as_runs { ("pass", "fail") } else { ("fail", "pass") };
    Error::request(
        format!(
            "the paths repeat the same tests, and would {as_runs} as {} ending with {latest}, \
             but {as_one} as one run",
            count(sources, "successive run"),
        ),
        "Give --runs if they are successive runs, or --one-run if they are parts or matrix legs of one build.",
    )
}

/// Judges `run`, which is the latest of several if there are `earlier` ones.
fn judge_run(
    mut run: Run,
    earlier: Option<Vec<Snapshot>>,
    gathered: &Gathered,
    plan: &Plan,
) -> Judged {
    let mut parts: Vec<_> =
        run.reports.iter().filter(|r| !r.cases.is_empty()).map(|r| r.part).collect();
    parts.sort_unstable();
    parts.dedup();
    if run.info.recorded.is_none() {
        run.info.identify(&plan.build);
    } else if let Some(branch) = load::non_empty(plan.request.identity.branch.as_deref()) {
        run.info.branch = Some(branch.to_owned());
    }
    // The gate that recorded a shard may have known less than this one, which asks again.
    run.problems.retain(|problem| problem.code != Code::UnverifiedExit);
    let digests = gathered.ending.apply(&mut run, &gathered.ids);

    let is_latest = earlier.is_some();
    let mut problems = gathered.problems.clone();
    let past = earlier.or_else(|| gathered.history.clone());
    let (history, own_branch) =
        past.map(|past| history(past, &run, is_latest, gathered, plan)).unzip();
    if let Some(history) = &history {
        problems.extend(unrelated(&history.runs[..history.runs.len() - 1], gathered.ids.len()));
        if history.runs.len() == 1 && !is_latest {
            let message =
                "the history holds no earlier run to go by, so nothing is known to be flaky";
            problems.push(Problem::new(Code::NoHistory, message));
        }
    }
    let evidence = Evidence {
        ids: &gathered.ids,
        run: &run,
        parts: parts.len(),
        is_latest,
        history: history.as_ref(),
        own_branch: own_branch.as_deref().unwrap_or_default(),
        baseline: gathered.baseline.as_ref(),
        problems: &problems,
        today: plan.today,
    };
    let verdict = policy::judge(&plan.policy, &evidence);
    Judged { run, is_latest, history, verdict, digests }
}

/// The runs that give evidence and then the judged one, and the other runs of its branch.
fn history(
    past: Vec<Snapshot>,
    run: &Run,
    is_latest: bool,
    gathered: &Gathered,
    plan: &Plan,
) -> (History, Vec<Snapshot>) {
    let (settings, branch) = (&plan.settings, plan.history_branch.as_deref());
    let (mut past, mut judged) = (past, Snapshot::of(run));
    let mut newest_first: Vec<_> = past.iter_mut().chain([&mut judged]).rev().collect();
    Snapshot::unify_ids(&mut newest_first, &gathered.ids);
    let (mut runs, mut others): (Vec<_>, Vec<_>) =
        past.into_iter().partition(|run| is_evidence(&run.info, branch));
    others.retain(|other| other.info.branch == run.info.branch);
    // `--last` counts the runs that the paths of `--history`, or of the gate itself, hold.
    if !is_latest {
        keep_newest(&mut runs, settings.last);
    }
    runs.push(judged);
    if is_latest {
        keep_newest(&mut runs, settings.last);
    }
    (History::new(runs, gathered.ids.len(), Method::new(settings.min_runs, false)), others)
}
