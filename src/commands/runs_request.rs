//! Which successive runs a command is about.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ConfigChoice, Context, Error};
use crate::analysis::Method;
use crate::assemble::Repeats;
use crate::config::{Paths, non_empty};
use crate::history::{Loader, Selection};
use crate::model::{Order, Positive};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunsRequest {
    /// Successive runs: `runs/*.xml` (a file each), `runs/*` (a directory each), one directory
    /// of either, or a `record` folder. Default: the config's `history`, else .mcp-qa.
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

/// Where the docs and the Action record runs.
const USUAL_FOLDER: &str = ".mcp-qa";

impl RunsRequest {
    /// Those that were given, or else the project's own history.
    pub fn paths(&self, config: &ConfigChoice, context: &Context) -> Vec<PathBuf> {
        let configured = || Some(config.read(context).ok()?.1.settings.history?.0);
        let given = Some(self.path_glob.0.clone()).filter(|paths| !paths.is_empty());
        given
            .or_else(configured)
            .filter(|paths| !paths.is_empty())
            .unwrap_or(vec![USUAL_FOLDER.into()])
    }

    /// This request with those paths, for a command that has nothing to say without runs.
    pub(super) fn with_paths(
        &self,
        config: &ConfigChoice,
        context: &Context,
    ) -> Result<Self, Error> {
        let paths = self.paths(config, context);
        if self.path_glob.0.is_empty()
            && paths == [PathBuf::from(USUAL_FOLDER)]
            && !context.workspace.dir.join(USUAL_FOLDER).exists()
        {
            let advice = "Give the path of reports, or start a history with: mcp-qa run --record .mcp-qa -- COMMAND";
            return Err(Error::request(
                "no path was given, and there is no .mcp-qa folder here",
                advice,
            ));
        }
        Ok(Self { path_glob: Paths(paths), ..self.clone() })
    }

    pub(super) fn loader<'a>(&'a self, context: &'a Context) -> Loader<'a> {
        context.loader(self.repeats, self.variant.as_deref())
    }

    pub(super) fn method(&self) -> Method {
        Method::new(self.min_runs, self.same_commit)
    }

    pub(super) fn selection(&self) -> Selection<'_> {
        let branch = non_empty(self.history_branch.as_deref());
        Selection { order: self.order, last: self.last, branch, default_branch: None }
    }
}
