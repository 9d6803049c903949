//! Which successive runs a command is about.

use schemars::JsonSchema;
use serde::Deserialize;

use super::load::{Loader, SuccessiveRuns, non_empty};
use super::{Context, Error};
use crate::analysis::Method;
use crate::assemble::{Order, Repeats, RunLike, is_evidence, keep_newest};
use crate::config::Paths;
use crate::input::{Depth, Group};
use crate::model::{Code, Positive, Problem, Run};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunsRequest {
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

impl RunsRequest {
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
    ) -> Result<SuccessiveRuns<T>, Error> {
        let groups =
            loader.find(&self.path_glob.0, Depth::Any, false)?.into_runs(&context.workspace);
        let mut past = self.past(loader, &groups, true, keep)?;
        if let Some(error) = past.first_error.take().filter(|_| past.runs.is_empty()) {
            return Err(error.into());
        }
        self.select(&mut past.runs);
        if past.runs.is_empty() {
            let branch = self.history_branch.as_deref().unwrap_or_default();
            let cause = format!("no run was recorded on branch {branch}");
            return Err(Error::request(cause, "Check --history-branch, or leave it out."));
        }
        Ok(past)
    }

    /// The same for a command that can do without a history, as on a project's first build.
    pub(super) fn read_if_any<T: RunLike + Send>(
        &self,
        context: &Context,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        let (loader, mut problems) = (self.loader(context), Vec::new());
        let groups = match loader.find(&self.path_glob.0, Depth::Any, true) {
            Err(Error::Input(error)) if error.is_damage() => {
                problems.push(Problem::new(Code::UnreadableHistory, format!("left out: {error}")));
                Vec::new()
            }
            found => found?.into_runs(&context.workspace),
        };
        let mut past = self.past(&loader, &groups, false, keep)?;
        past.problems.append(&mut problems);
        self.select(&mut past.runs);
        Ok(past)
    }

    /// With `last`, the headers of a history folder tell which recordings need not be read.
    fn past<T: RunLike + Send>(
        &self,
        loader: &Loader,
        groups: &[Group],
        must_have_variant: bool,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        if let Some(mut listed) = self.last.and_then(|_| loader.list_runs(groups, self.order)) {
            listed.retain(|run| loader.sees(&run.info));
            self.select(&mut listed);
            let past = loader.chosen(listed, self.order, &keep)?;
            if let Some(past) = past.filter(|past| !past.runs.is_empty()) {
                return Ok(past);
            }
        }
        loader.past(groups, self.order, must_have_variant, keep)
    }

    fn select<T: RunLike>(&self, runs: &mut Vec<T>) {
        let branch = non_empty(self.history_branch.as_deref());
        runs.retain(|run| branch.is_none() || is_evidence(run.info(), branch));
        keep_newest(runs, self.last);
    }
}
