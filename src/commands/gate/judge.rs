//! From what was read to a judged run, which owns all that its verdict refers to.

use super::gather::Gathered;
use super::paths::Reading;
use super::request::Plan;
use crate::analysis::{History, Method, Snapshot, unrelated};
use crate::assemble::merge_runs;
use crate::commands::ending::{Digests, Ending};
use crate::commands::{Context, Error};
use crate::history::Earlier;
use crate::model::{Code, Completion, Excuse, Ids, Level, Positive, Problem, Run};
use crate::policy::{self, Evidence, Past, Policy, Verdict};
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

pub fn judge(
    reading: Reading,
    known: (&Gathered, &Ids, &Ending),
    plan: &Plan,
    context: &Context,
) -> Result<Judged, Error> {
    let (mut runs, latest, is_guess) = match reading {
        Reading::OneRun(run) => return Ok(judge_run(*run, None, known, plan, context)),
        Reading::Runs { earlier, latest, is_guess } => (earlier, *latest, is_guess),
    };
    let earlier = Some(runs.iter().map(|run| plan.policy.snapshot(run)).collect());
    if !is_guess {
        return Ok(judge_run(latest, earlier, known, plan, context));
    }
    runs.push(latest.clone());
    let (sources, judged) = (runs.len(), judge_run(latest, earlier, known, plan, context));
    let passes = judged.verdict.passes();
    if judge_run(merge_runs(runs), None, known, plan, context).verdict.passes() != passes {
        return Err(ambiguous(sources, &judged.run.info.label(), passes));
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
        "Give --runs if they are successive runs, or --one-run if they are parts or matrix legs of one build. \
         To see the newest build of a history folder, use parse without a path.",
    )
}

/// Judges `run`, which is the latest of several if there are `earlier` ones.
fn judge_run(
    mut run: Run,
    earlier: Option<Vec<Snapshot>>,
    (gathered, ids, ending): (&Gathered, &Ids, &Ending),
    plan: &Plan,
    context: &Context,
) -> Judged {
    let parts = run.reports.iter().filter(|report| !report.cases.is_empty());
    let parts = parts.map(|report| report.part).collect::<foldhash::HashSet<_>>().len();
    run.info = plan.with_build(&run.info);
    // The gate that recorded a shard may have known less than this one, which asks again.
    run.problems.retain(|problem| problem.code != Code::UnverifiedExit);
    let is_latest = earlier.is_some();
    let digests = ending.apply(&mut run, ids, is_latest);
    let judge = |evidence: &Evidence| policy::judge(&plan.policy, &Evidence { parts, ..*evidence });
    let known = (gathered, ids, &ending.completion);
    let (mut verdict, history) = with_evidence(&run, earlier, known, plan, context, judge);
    let rests_on_baseline =
        verdict.failures.iter().any(|failure| failure.excuse == Some(Excuse::Preexisting));
    if rests_on_baseline && matches!(&gathered.baseline, Ok(Some(it)) if it.is_own_last_build) {
        let message = "the baseline is an earlier build of the same branch or commit, so any failure is \
                       preexisting from its second build on: give --excuse preexisting only on pull requests";
        verdict.problems.push(plan.policy.levelled(Problem::new(Code::OwnBaseline, message)));
    }
    Judged { run, is_latest, history, verdict, digests }
}

/// What `judge` makes of `run` and all that is known beside it, and the history that ends with the run.
pub fn with_evidence<T>(
    run: &Run,
    earlier: Option<Vec<Snapshot>>,
    (gathered, ids, completion): (&Gathered, &Ids, &Completion),
    plan: &Plan,
    context: &Context,
    judge: impl FnOnce(&Evidence) -> T,
) -> (T, Option<History>) {
    let is_latest = earlier.is_some();
    // Among the gate's own paths, the judged run is one of the `--last`.
    let last = plan.settings.last.map(|last| Positive::get(last) - usize::from(is_latest));
    let method = Method::new(plan.settings.min_runs, false);
    let to_past =
        |earlier: Earlier| earlier.into_past(plan.policy.snapshot(run), last, ids, method);
    let earlier = earlier.map(|runs| Earlier::new(runs, &run.info, plan.selection(), |_| true));
    let earlier = earlier.or_else(|| gathered.history.clone());
    let advice = earlier.as_ref().and_then(Earlier::advice_on_default_branch);
    let mut past = earlier.map(to_past);
    let baseline_past = gathered.baseline_history.clone().map(to_past);
    let mut problems = gathered.problems.clone();
    if let Some(past) = &mut past {
        past.is_ordered = problems.iter().all(|problem| problem.code != Code::UnorderedRuns);
        problems.extend(history_problem(past, is_latest, advice, &plan.policy, ids.len()));
    }
    let baseline = gathered.baseline.as_ref().ok().and_then(Option::as_ref);
    let evidence = Evidence {
        ids,
        run,
        completion,
        parts: 1,
        is_latest,
        has_variant: plan.variant().is_some(),
        past: past.as_ref(),
        baseline_past: baseline_past.as_ref(),
        baseline: baseline.map(|baseline| &baseline.run),
        problems: &problems,
        today: context.today(),
        is_cancelled: &|| context.watch.is_cancelled(),
    };
    (judge(&evidence), past.map(|past| past.history))
}

fn history_problem(
    past: &Past,
    is_latest: bool,
    advice: Option<String>,
    policy: &Policy,
    id_count: usize,
) -> Option<Problem> {
    let earlier = past.evidence();
    let is_cold = earlier.is_empty() && (!is_latest || advice.is_some());
    let mut message =
        "the history holds no earlier run to go by, so nothing is known to be flaky".to_owned();
    // A cold cache warms by itself. Runs that are there and do not count would turn a rule off for long.
    let turns_rule_off = advice.is_some() && (is_latest || policy.has_rule_on_history());
    message.extend(advice.map(|advice| format!(": {advice}")));
    let level = if turns_rule_off { Level::Deny } else { Level::Warn };
    let problem = Problem { level, ..Problem::new(Code::NoHistory, message) };
    unrelated(earlier, id_count).or(is_cold.then_some(problem))
}
