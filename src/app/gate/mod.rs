//! `gate`: pass or fail, with reasons.

mod answer;
mod gather;
mod request;

use jiff::tz::Offset;

pub use request::GateRequest;

use self::gather::{Gathered, Reading};
use self::request::Plan;
use super::load::{self, non_empty};
use super::{Context, Error};
use crate::analysis::{History, Method, Snapshot, unrelated};
use crate::answer::GateAnswer;
use crate::model::{Code, Ids, Problem, Report, Run};
use crate::policy::{Evidence, Verdict, judge};
use crate::runs::{apply_rerun, is_evidence, keep_newest};
use crate::text::count;

/// Freeing a run of more cases takes long enough that the answer should not wait for it.
const LARGE_RUN: usize = 50_000;

pub fn gate(request: &GateRequest, context: &Context) -> Result<GateAnswer, Error> {
    let plan = Plan::new(request, context)?;
    let (reading, gathered) = gather::gather(&plan, context)?;
    let inquiry = Inquiry { plan: &plan, gathered: &gathered, context };
    match reading {
        Reading::OneRun(run) => {
            plan.check_inputs(false)?;
            Ok(inquiry.judge(*run, None, |evidence, verdict| inquiry.answer(evidence, verdict)))
        }
        Reading::Runs { mut runs, skipped_files, is_guess } => {
            plan.check_inputs(true)?;
            let mut latest =
                if is_guess { runs.last().cloned() } else { runs.pop() }.unwrap_or_default();
            latest.problems.extend(skipped_files.iter().cloned());
            let earlier =
                runs[..runs.len() - usize::from(is_guess)].iter().map(Snapshot::of).collect();
            let (passes, answer) = inquiry.judge(latest, Some(earlier), |evidence, verdict| {
                (verdict.passes(), inquiry.answer(evidence, verdict))
            });
            if is_guess {
                let sources = runs.len();
                let mut whole = load::merge(runs);
                whole.problems.extend(skipped_files);
                if inquiry.judge(whole, None, |_, verdict| verdict.passes()) != passes {
                    return Err(ambiguous(sources, &answer.run, passes));
                }
            }
            Ok(answer)
        }
    }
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

struct Inquiry<'a> {
    plan: &'a Plan<'a>,
    gathered: &'a Gathered,
    context: &'a Context<'a>,
}

impl Inquiry<'_> {
    fn ids(&self) -> &Ids {
        &self.gathered.ids
    }

    /// Judges `run`, which is the latest of several if there are `earlier` ones.
    fn judge<T>(
        &self,
        mut run: Run,
        earlier: Option<Vec<Snapshot>>,
        conclude: impl FnOnce(&Evidence, Verdict) -> T,
    ) -> T {
        let (plan, gathered) = (self.plan, self.gathered);
        let red_reports = run.reports.iter().filter(|report| report.is_red()).count();
        let is_red = |rerun: &&Run| rerun.reports.iter().any(Report::is_red);
        let mut parts: Vec<_> =
            run.reports.iter().filter(|r| !r.cases.is_empty()).map(|r| r.part).collect();
        parts.sort_unstable();
        parts.dedup();
        for rerun in &gathered.reruns {
            apply_rerun(&mut run, rerun.clone());
        }
        if run.info.recorded.is_none() {
            run.info.commit.clone_from(&self.context.build.commit);
            run.info.branch.clone_from(&self.context.build.branch);
        }
        if let Some(branch) = non_empty(plan.request.branch.as_deref()) {
            run.info.branch = Some(branch.to_owned());
        }

        let is_latest = earlier.is_some();
        let mut problems = gathered.problems.clone();
        let past = earlier.or_else(|| gathered.history.clone());
        let (history, own_branch) = past.map(|past| self.history(past, &run, is_latest)).unzip();
        if let Some(history) = &history {
            problems.extend(unrelated(&history.runs[..history.runs.len() - 1], self.ids().len()));
            if history.runs.len() == 1 && !is_latest {
                let message =
                    "--history holds no earlier run to go by, so nothing is known to be flaky";
                problems.push(Problem::new(Code::NoHistory, message));
            }
        }
        let evidence = Evidence {
            ids: self.ids(),
            run: &run,
            red_reports,
            red_reruns: gathered.reruns.iter().filter(is_red).count(),
            parts: parts.len(),
            is_latest,
            exit_codes: &plan.request.exit_code,
            history: history.as_ref(),
            own_branch: own_branch.as_deref().unwrap_or_default(),
            baseline: gathered.baseline.as_ref(),
            problems: &problems,
            today: Offset::UTC.to_datetime(self.context.now).date(),
        };
        let conclusion = conclude(&evidence, judge(&plan.policy, &evidence));
        if run.reports.iter().map(|report| report.cases.len()).sum::<usize>() > LARGE_RUN {
            // If no thread starts, the run is freed here.
            let _ = std::thread::Builder::new().spawn(|| drop(run));
        }
        conclusion
    }

    /// The runs that give evidence and then the judged one, and the other runs of its branch.
    fn history(&self, past: Vec<Snapshot>, run: &Run, is_latest: bool) -> (History, Vec<Snapshot>) {
        let (settings, branch) = (&self.plan.settings, self.plan.history_branch.as_deref());
        let (mut runs, mut others): (Vec<_>, Vec<_>) =
            past.into_iter().partition(|run| is_evidence(&run.info, branch));
        others.retain(|other| other.info.branch == run.info.branch);
        // `--last` counts the runs that the paths of `--history`, or of the gate itself, hold.
        if !is_latest {
            keep_newest(&mut runs, settings.last);
        }
        runs.push(Snapshot::of(run));
        if is_latest {
            keep_newest(&mut runs, settings.last);
        }
        (History::new(runs, self.ids().len(), Method::new(settings.min_runs, false)), others)
    }
}
