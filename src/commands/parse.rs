//! `parse`: what one run holds.

use schemars::JsonSchema;
use serde::Deserialize;

use super::config::learn_secrets;
use super::view::{self, View};
use super::{ConfigChoice, Context, Error, RunsRequest};
use crate::analysis::{Totals, run_problems, slowest};
use crate::answer::{ParseAnswer, Problem, SCHEMA_VERSION, WholeRun};
use crate::assemble::Repeats;
use crate::config::Paths;
use crate::input::Depth;
use crate::model::{Case, Code, Outcome};
use crate::text::Masked;

const SLOWEST: usize = 10;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ParseRequest {
    /// A report, a directory of them, or a glob. All of it is read as one run. Default: the newest build
    /// in the config's `history`, else in .mcp-qa.
    pub path: Paths,
    /// `retries` reads an id repeated in one report as attempts at one test (gotestsum).
    pub repeats: Option<Repeats>,
    /// See only recorded runs of this matrix leg. Default: the unnamed one.
    pub variant: Option<String>,
}

impl ParseRequest {
    pub fn runs(&self) -> RunsRequest {
        RunsRequest { path_glob: self.path.clone(), ..RunsRequest::default() }
    }
}

pub fn parse(request: &ParseRequest, context: &Context) -> Result<ParseAnswer, Error> {
    learn_secrets(context);
    let mut loader = context.loader(request.repeats, request.variant.as_deref());
    loader.reader.digests = false;
    let paths = request.runs().with_paths(&ConfigChoice::default(), context)?.path_glob.0;
    let run = match request.path.0.is_empty() {
        true => {
            let mut run = loader.newest_build(&paths)?;
            // It is recorded for a later gate, and `reasons` say if it mattered to this one.
            run.problems.retain(|problem| problem.code != Code::LeftOut);
            run
        }
        false => loader.one_run(loader.find(&paths, Depth::FolderOnly, false)?, &paths)?,
    };
    let ids = loader.reader.into_ids();
    let mut view = View::new(context, &ids);
    let mut red = view.tests_with_parents(&run.cases_where(Case::is_red))?;
    let groups = view::groups(run.cases().filter(|case| case.is_red()), &mut red);
    let cases = run.cases().filter(|case| case.is_red());
    red.iter_mut().zip(cases).for_each(|(test, case)| test.excuse = case.excuse());
    let errors = red.extract_if(.., |test| test.outcome == Outcome::Errored).collect();
    let slowest = slowest(&run, SLOWEST).into_iter();
    Ok(ParseAnswer {
        schema_version: SCHEMA_VERSION,
        run: Masked::new(&run.info.source),
        run_label: run.info.label().into(),
        decision: run.info.decision(),
        reasons: run
            .info
            .recorded
            .as_ref()
            .map(|it| it.reasons.clone())
            .filter(|it| !it.is_empty()),
        commit: run.info.commit.clone(),
        branch: run.info.branch.clone(),
        reports: run.reports.len(),
        totals: Totals::of(&run),
        time_seconds: run.seconds().map(view::tidy_seconds),
        failures: red,
        errors,
        slowest: slowest.map(|(report, case)| view.bare_test(report, case)).collect(),
        skipped: view.tests(&run.cases_where(|case| case.outcome() == Outcome::Skipped))?,
        retried: view.tests_with_parents(&run.cases_where(Case::was_retried))?,
        groups,
        problems: Problem::list(run_problems(&run, &ids)),
        whole: WholeRun { run, ids, excuses: Default::default() },
    })
}
