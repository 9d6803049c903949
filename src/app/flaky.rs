//! `flaky`: every test's class over successive runs.

use schemars::JsonSchema;
use serde::Deserialize;

use super::load::{Loader, Past, non_empty};
use super::view::letters;
use super::{Context, Error};
use crate::analysis::{History, Method, Snapshot, unrelated};
use crate::answer::{FlakyAnswer, FlakyRun, FlakyTest, Problem, SCHEMA_VERSION, Summary};
use crate::config::Paths;
use crate::input::Depth;
use crate::model::{Ids, Mark, Positive, Run, TestId};
use crate::runs::{Order, Repeats, RunLike, is_evidence, keep_newest};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FlakyRequest {
    /// Successive runs: `runs/*.xml` (a file each), `runs/*` (a directory each), one directory
    /// of either, or a `record` folder.
    pub path_glob: Paths,
    /// Executions that a test needs before it is classified. Default 3.
    pub min_runs: Option<Positive>,
    /// All runs tested the same code, so any mix of passes and failures is flaky.
    pub same_commit: bool,
    /// How to order runs. Default: time if every run has a timestamp, else path.
    pub order: Option<Order>,
    /// Use only this many of the newest runs.
    pub last: Option<Positive>,
    /// Use only runs recorded on this branch, and those without a branch.
    pub history_branch: Option<String>,
    /// See only recorded runs of this matrix leg. Default: the unnamed one.
    pub variant: Option<String>,
    /// `retries` reads an id repeated in one report as attempts at one test (gotestsum).
    pub repeats: Option<Repeats>,
}

impl FlakyRequest {
    pub(super) fn loader<'a>(&'a self, context: &'a Context) -> Loader<'a> {
        Loader::new(context, self.repeats, self.variant.as_deref())
    }

    pub(super) fn method(&self) -> Method {
        Method::new(self.min_runs, self.same_commit)
    }

    /// What `keep` makes of each of the runs that are asked for. There is at least one.
    pub(super) fn read<T: RunLike + Send>(
        &self,
        loader: &Loader,
        context: &Context,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<Past<T>, Error> {
        let groups =
            loader.find(&self.path_glob.0, Depth::Any, false)?.into_runs(&context.workspace);
        let mut past = loader.past(&groups, self.order, true, keep)?;
        if let Some(error) = past.first_error.take().filter(|_| past.runs.is_empty()) {
            return Err(error.into());
        }
        let branch = non_empty(self.history_branch.as_deref());
        past.runs.retain(|run| branch.is_none() || is_evidence(run.info(), branch));
        keep_newest(&mut past.runs, self.last);
        if past.runs.is_empty() {
            let cause = format!("no run was recorded on branch {}", branch.unwrap_or_default());
            return Err(Error::request(cause, "Check --history-branch, or leave it out."));
        }
        Ok(past)
    }
}

pub fn flaky(request: &FlakyRequest, context: &Context) -> Result<FlakyAnswer, Error> {
    let loader = request.loader(context);
    let past = request.read(&loader, context, |run| Snapshot::of(&run))?;
    Ok(classify(past, &loader.reader.into_ids(), request.method()))
}

pub(super) fn classify(mut past: Past<Snapshot>, ids: &Ids, method: Method) -> FlakyAnswer {
    Snapshot::unify_ids(&mut past.runs.iter_mut().rev().collect::<Vec<_>>(), ids);
    let history = History::new(past.runs, ids.len(), method);
    past.problems.extend(unrelated(&history.runs, ids.len()));
    let mut tests: Vec<_> = history.tests().into_iter().map(|id| row(id, &history, ids)).collect();
    tests.sort_unstable_by(|a, b| {
        let by_rate = b.failure_rate.total_cmp(&a.failure_rate);
        a.classification.cmp(&b.classification).then(by_rate).then_with(|| a.id.cmp(&b.id))
    });
    let runs = history.runs.iter().zip(&history.outages).map(|(run, outage)| FlakyRun {
        source: run.info.source.clone(),
        label: run.info.label(),
        outage: *outage,
        timestamp: run.info.started.map(|time| time.to_string()),
        commit: run.info.commit.clone(),
        branch: run.info.branch.clone(),
        decision: run.info.recorded.as_ref().and_then(|recorded| recorded.decision),
    });
    FlakyAnswer {
        schema_version: SCHEMA_VERSION,
        runs_analyzed: history.runs.len(),
        order: past.order,
        runs: runs.collect(),
        summary: Summary::of(&tests),
        tests,
        problems: Problem::list(past.problems),
    }
}

fn row(id: TestId, history: &History, ids: &Ids) -> FlakyTest {
    let marks = history.marks(id);
    let finding = history.classify(&marks);
    let runs_executed = marks.iter().filter(|mark| mark.is_execution()).count();
    let failure_count = marks.iter().filter(|mark| **mark == Mark::Failed).count();
    FlakyTest {
        id: ids.get(id).to_owned(),
        classification: finding.class,
        history: letters(&marks),
        runs_executed,
        failure_count,
        retry_count: marks.iter().filter(|mark| **mark == Mark::Retried).count(),
        failure_rate: failure_count as f64 / runs_executed.max(1) as f64,
        reason: finding.reason,
    }
}
