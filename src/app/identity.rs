//! Which build this is: what the request says, and else what the CI does.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Error;
use super::load::non_empty;
use crate::model::{Build, CiRun};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Identity {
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

impl Identity {
    pub(super) fn build(&self, detected: Build) -> Result<Build, Error> {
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
        Ok(Build {
            commit: given(&self.commit).or(detected.commit),
            branch: given(&self.branch).or(detected.branch),
            ci_run,
            ..detected
        })
    }
}
