//! Which build this is: what the request says, and else what the CI or git does.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Error;
use crate::config::non_empty;
use crate::model::{Build, CiRun, Code, Problem};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GivenBuild {
    /// The commit that was tested. Default: from the CI.
    pub commit: Option<String>,
    /// The branch that was tested, whose earlier red runs lengthen a red streak. Default: from
    /// the CI.
    pub branch: Option<String>,
    /// The build, whose own recordings are left out of its history. Default: from the CI.
    pub run_id: Option<String>,
    /// Which attempt at the build this is, from 1. Default: from the CI.
    pub attempt: Option<NonZeroU32>,
}

impl GivenBuild {
    /// What was given, and the rest as it was `detected`.
    pub(super) fn over(&self, detected: Build) -> Result<Build, Error> {
        let given = |value: &Option<String>| non_empty(value.as_deref()).map(str::to_owned);
        if self.commit.as_deref() == Some("HEAD") {
            return Err(Error::request(
                "--commit HEAD would make all runs look like tests of the same code",
                "Give the commit's hash: --commit \"$(git rev-parse HEAD)\".",
            ));
        }
        let mut ci_run = given(&self.run_id).map(|id| CiRun { id, attempt: 1 }).or(detected.ci_run);
        match (&mut ci_run, self.attempt) {
            (Some(ci_run), Some(attempt)) => ci_run.attempt = attempt.get(),
            (None, Some(_)) => {
                return Err(Error::request("--attempt belongs to a run", "Add --run-id."));
            }
            (_, None) => {}
        }
        let is_branch_local = detected.is_branch_local && given(&self.branch).is_none();
        let branch = given(&self.branch).or(detected.branch);
        let commit = given(&self.commit).filter(|name| !moves_on(name, branch.as_deref()));
        let commit = commit.or(detected.commit);
        Ok(Build { commit, branch, is_branch_local, ci_run, ..detected })
    }

    /// A warning if the commit that was given is not the one that `build` was left with.
    pub(super) fn ignored_commit(&self, build: &Build) -> Option<Problem> {
        let given = non_empty(self.commit.as_deref())?;
        let message = format!(
            "--commit {given} is ignored, since it would make all runs look like tests of the same \
             code: give the commit's hash"
        );
        (build.commit.as_deref() != Some(given)).then(|| Problem::new(Code::IgnoredCommit, message))
    }
}

/// Whether `name` means other code from one build to the next, as a branch does. As a commit, it
/// would make a regression and its fix look like a flake.
fn moves_on(name: &str, branch: Option<&str>) -> bool {
    ["main", "master", "trunk", "develop", "latest"].contains(&name)
        || name.contains(['/', '~', '^', '@'])
        || Some(name) == branch
}
