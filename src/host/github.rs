//! What only GitHub's event says of a build: the default branch, and which change is tested where
//! the variables describe another.

use std::path::Path;

use serde_json::Value;

use super::ci::Variables;
use crate::model::Build;

pub fn read_event(variable: Variables) -> Value {
    let path = variable("GITHUB_EVENT_PATH").filter(|path| Path::new(path).is_file());
    let bytes = path.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// Corrects the `build` that the variables describe.
pub fn with_event(mut build: Build, event: &Value, variable: Variables) -> Build {
    let text = |pointer: &str| Some(event.pointer(pointer)?.as_str()?.to_owned());
    // As `GITHUB_REF_NAME` has it in the pull request's other builds.
    let request = |pointer: &str| Some(format!("{}/merge", event.pointer(pointer)?.as_u64()?));
    build.default_branch = text("/repository/default_branch");
    match variable("GITHUB_EVENT_NAME").unwrap_or_default().as_str() {
        "merge_group" => {
            let queue =
                build.branch.as_deref().and_then(|it| it.strip_prefix("gh-readonly-queue/"));
            let (target, entry) = queue.and_then(|queue| queue.rsplit_once("/pr-")).unzip();
            let base = text("/merge_group/base_ref");
            let base = base.as_deref().map(|base| base.strip_prefix("refs/heads/").unwrap_or(base));
            let number = entry.and_then(|entry| entry.split('-').next());
            build.pull_request = number.map(|number| format!("{number}/merge"));
            build.target = base.or(target).map(str::to_owned);
        }
        "pull_request_target" => {
            build.commit = text("/pull_request/head/sha");
            build.pull_request = request("/pull_request/number");
        }
        "issue_comment" if event.pointer("/issue/pull_request").is_some() => {
            (build.commit, build.target) = (None, build.branch.take());
            build.pull_request = request("/issue/number");
        }
        "workflow_run" => {
            // After any other event, `head_branch` may be a fork's `main`.
            let is_of_branch = text("/workflow_run/event")
                .is_some_and(|it| ["push", "schedule", "workflow_dispatch"].contains(&&*it));
            let target = text("/workflow_run/pull_requests/0/base/ref").or(build.branch);
            build.target = target.filter(|_| !is_of_branch);
            build.pull_request =
                request("/workflow_run/pull_requests/0/number").filter(|_| !is_of_branch);
            build.commit = text("/workflow_run/head_sha");
            build.branch = text("/workflow_run/head_branch");
        }
        _ => {}
    }
    build
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::host::ci::detect;
    use crate::host::ci::tests::{in_words, variables};

    #[test]
    fn the_event_says_which_change_is_tested() {
        let run = |event: &str, requests: Value| {
            json!({"workflow_run": {
                "event": event, "head_sha": "def", "head_branch": "a", "pull_requests": requests
            }})
        };
        let requests = json!([{"number": 7, "base": {"ref": "v2"}}]);
        for (name, event, wanted) in [
            ("push", json!({"repository": {"default_branch": "dev"}}), "abc main - - dev"),
            (
                "merge_group GITHUB_REF_NAME=queue",
                json!({"merge_group": {"base_ref": "refs/heads/v/2"}}),
                "abc queue v/2 - -",
            ),
            (
                "merge_group GITHUB_REF_NAME=gh-readonly-queue/v/2/pr-7-f",
                Value::Null,
                "abc gh-readonly-queue/v/2/pr-7-f v/2 7/merge -",
            ),
            (
                "pull_request_target GITHUB_HEAD_REF=a GITHUB_BASE_REF=v2",
                json!({"pull_request": {"number": 7, "head": {"sha": "def"}}}),
                "def a v2 7/merge -",
            ),
            ("pull_request_target GITHUB_HEAD_REF=a GITHUB_BASE_REF=v2", Value::Null, "- a v2 - -"),
            ("workflow_run", run("push", requests.clone()), "def a - - -"),
            ("workflow_run", run("pull_request", requests), "def a v2 7/merge -"),
            ("workflow_run", run("pull_request", json!([])), "def a main - -"),
            ("workflow_run", Value::Null, "- - main - -"),
            (
                "issue_comment",
                json!({"issue": {"number": 7, "pull_request": {}}}),
                "- - main 7/merge -",
            ),
        ] {
            let set = format!(
                "GITHUB_EVENT_NAME={name} GITHUB_ACTIONS=true GITHUB_SHA=abc GITHUB_REF_NAME=main"
            );
            let build = with_event(detect(&variables(&set)).unwrap(), &event, &variables(&set));
            assert_eq!(in_words(build), format!("{wanted} -"), "{name} {event}");
        }
    }
}
