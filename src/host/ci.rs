//! Which variables each CI system describes a build in.

use crate::model::{Build, CiRun};

pub const GITHUB_SIGN: &str = "GITHUB_ACTIONS";

/// Where a field has several variables, the first that is set stands.
struct System {
    sign: &'static str,
    commit: &'static str,
    branch: &'static [&'static str],
    target: Option<&'static str>,
    pull_request: Option<&'static str>,
    default_branch: Option<&'static str>,
    /// Shared by all jobs of a build, so that its shards make one run.
    run: &'static str,
    /// The variable, and what it says on the first attempt.
    attempt: Option<(&'static str, u32)>,
}

const SYSTEMS: [System; 6] = [
    System {
        sign: GITHUB_SIGN,
        commit: "GITHUB_SHA",
        branch: &["GITHUB_HEAD_REF", "GITHUB_REF_NAME"],
        target: Some("GITHUB_BASE_REF"),
        pull_request: Some("GITHUB_REF_NAME"),
        default_branch: None,
        run: "GITHUB_RUN_ID",
        attempt: Some(("GITHUB_RUN_ATTEMPT", 1)),
    },
    System {
        sign: "GITLAB_CI",
        commit: "CI_COMMIT_SHA",
        branch: &["CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_REF_NAME"],
        target: Some("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        pull_request: Some("CI_MERGE_REQUEST_IID"),
        default_branch: Some("CI_DEFAULT_BRANCH"),
        run: "CI_PIPELINE_ID",
        attempt: Some(("CI_JOB_RETRY_COUNT", 0)),
    },
    System {
        sign: "BUILDKITE",
        commit: "BUILDKITE_COMMIT",
        branch: &["BUILDKITE_BRANCH"],
        target: Some("BUILDKITE_PULL_REQUEST_BASE_BRANCH"),
        pull_request: Some("BUILDKITE_PULL_REQUEST"),
        default_branch: Some("BUILDKITE_PIPELINE_DEFAULT_BRANCH"),
        run: "BUILDKITE_BUILD_ID",
        attempt: Some(("BUILDKITE_RETRY_COUNT", 0)),
    },
    System {
        sign: "CIRCLECI",
        commit: "CIRCLE_SHA1",
        branch: &["CIRCLE_BRANCH"],
        target: None,
        pull_request: None,
        default_branch: None,
        run: "CIRCLE_WORKFLOW_ID",
        attempt: None,
    },
    System {
        sign: "TF_BUILD",
        commit: "BUILD_SOURCEVERSION",
        branch: &["SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH"],
        target: Some("SYSTEM_PULLREQUEST_TARGETBRANCH"),
        pull_request: Some("SYSTEM_PULLREQUEST_PULLREQUESTID"),
        default_branch: None,
        run: "BUILD_BUILDID",
        attempt: Some(("SYSTEM_JOBATTEMPT", 1)),
    },
    System {
        sign: "JENKINS_URL",
        commit: "GIT_COMMIT",
        branch: &["CHANGE_BRANCH", "BRANCH_NAME", "GIT_LOCAL_BRANCH", "GIT_BRANCH"],
        target: Some("CHANGE_TARGET"),
        pull_request: Some("CHANGE_ID"),
        default_branch: None,
        run: "BUILD_TAG",
        attempt: None,
    },
];

/// Whether the variable by which a CI system is known says that this is that system.
pub fn is_on(sign: &str, variable: &dyn Fn(&str) -> Option<String>) -> bool {
    variable(sign).is_some_and(|value| !value.eq_ignore_ascii_case("false"))
}

pub fn detect(variable: &dyn Fn(&str) -> Option<String>) -> Build {
    let Some(system) = SYSTEMS.iter().find(|system| is_on(system.sign, variable)) else {
        return Build::default();
    };
    let branch = |name: &str| {
        let full = variable(name)?;
        let short = match name {
            // Jenkins puts the remote first.
            "GIT_BRANCH" if !full.starts_with("refs/heads/") => {
                full.trim_start_matches("refs/remotes/").split_once('/').map(|(_, short)| short)
            }
            _ => full.strip_prefix("refs/heads/"),
        };
        Some(short.unwrap_or(&full).to_owned())
    };
    let jenkins_job = || Some(format!("{}-{}", variable("JOB_NAME")?, variable("BUILD_NUMBER")?));
    let attempt = system.attempt.and_then(|(name, first)| {
        variable(name)?.parse::<u32>().ok()?.checked_sub(first)?.checked_add(1)
    });
    Build {
        is_in_ci: true,
        // Buildkite may say HEAD, which would make unrelated runs look like one commit.
        commit: variable(system.commit).filter(|hash| hash.bytes().all(|b| b.is_ascii_hexdigit())),
        branch: system.branch.iter().find_map(|name| branch(name)),
        default_branch: system.default_branch.and_then(branch),
        target: system.target.and_then(branch),
        pull_request: system.target.and_then(branch).and(system.pull_request).and_then(variable),
        ci_run: variable(system.run)
            .or_else(jenkins_job)
            .map(|id| CiRun { id, attempt: attempt.unwrap_or(1) }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// "commit branch target run attempt", from "NAME=value ...".
    fn detected(variables: &str) -> String {
        let build = detect(&|name| {
            let mut pairs = variables.split_whitespace().filter_map(|pair| pair.split_once('='));
            pairs.find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
        });
        let run = build.ci_run.map(|run| format!("{} {}", run.id, run.attempt));
        [build.commit, build.branch, build.target, run]
            .map(|part| part.unwrap_or("-".into()))
            .join(" ")
    }

    #[test]
    fn each_system_is_read_with_its_traps() {
        for (variables, wanted) in [
            ("GITHUB_SHA=abc", "- - - -"),
            (
                "GITHUB_ACTIONS=true GITHUB_SHA=abc GITHUB_HEAD_REF=topic GITHUB_REF_NAME=7/merge \
                 GITHUB_BASE_REF=main GITHUB_RUN_ID=9 GITHUB_RUN_ATTEMPT=2",
                "abc topic main 9 2",
            ),
            (
                "GITLAB_CI=true CI_COMMIT_SHA=abc CI_COMMIT_REF_NAME=main CI_PIPELINE_ID=9 \
                 CI_JOB_ID=1 CI_JOB_RETRY_COUNT=1",
                "abc main - 9 2",
            ),
            (
                "BUILDKITE=true BUILDKITE_COMMIT=HEAD BUILDKITE_BRANCH=main BUILDKITE_BUILD_ID=u \
                 BUILDKITE_RETRY_COUNT=0",
                "- main - u 1",
            ),
            (
                "CIRCLECI=true CIRCLE_SHA1=abc CIRCLE_BRANCH=a/b CIRCLE_WORKFLOW_ID=u",
                "abc a/b - u 1",
            ),
            (
                "TF_BUILD=True BUILD_SOURCEBRANCH=refs/pull/1/merge BUILD_BUILDID=9 \
                 SYSTEM_PULLREQUEST_SOURCEBRANCH=refs/heads/a/b \
                 SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main",
                "- a/b main 9 1",
            ),
            ("JENKINS_URL=x GIT_BRANCH=origin/a/b JOB_NAME=j BUILD_NUMBER=4", "- a/b - j-4 1"),
            (
                "JENKINS_URL=x BRANCH_NAME=PR-2 CHANGE_BRANCH=a CHANGE_TARGET=main BUILD_TAG=t",
                "- a main t 1",
            ),
        ] {
            assert_eq!(detected(variables), wanted, "{variables}");
        }
    }
}
