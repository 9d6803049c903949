//! Which build this is: what the request says, and else what the CI does.

use super::load::non_empty;
use super::{Context, Error};
use crate::model::{Build, CiRun};

#[derive(Debug, Default)]
pub struct Identity {
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub run_id: Option<String>,
    pub attempt: Option<u32>,
}

impl Identity {
    pub(super) fn build(&self, context: &Context) -> Result<Build, Error> {
        let given = |value: &Option<String>| non_empty(value.as_deref()).map(str::to_owned);
        let detected = context.build.clone();
        if self.commit.as_deref() == Some("HEAD") {
            return Err(Error::request(
                "--commit HEAD would make all runs look like tests of the same code",
                "Give the commit's hash: --commit \"$(git rev-parse HEAD)\".",
            ));
        }
        let mut ci_run = given(&self.run_id).map(|id| CiRun { id, attempt: 1 }).or(detected.ci_run);
        match (&mut ci_run, self.attempt) {
            (Some(ci_run), Some(attempt)) => ci_run.attempt = attempt,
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
