//! The build that a CI system's variables describe.

use super::systems::{Attempt, DefaultBranch, SYSTEMS};
use crate::model::{Build, CiRun};

pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The value of a variable as [`super::systems::System`] spells it.
pub fn value(name: &str, variable: Variables) -> Option<String> {
    let (name, start) = name.split_once('=').unwrap_or((name, ""));
    variable(name).filter(|value| value.starts_with(start) && !value.eq_ignore_ascii_case("false"))
}

/// `None` unless this is a system that we know.
pub fn detect(variable: Variables) -> Option<Build> {
    let value = |name: &str| value(name, variable);
    let is_set = |name: &str| value(name).is_some();
    let system = SYSTEMS.iter().find(|system| system.sign.iter().any(|sign| is_set(sign)))?;
    let branch_in = |name: &str| {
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
    let [branch, target] =
        [system.branch, system.target].map(|names| names.iter().find_map(|name| branch_in(name)));
    let pull_request = system.pull_request.and_then(value);
    let target = target.filter(|_| pull_request.is_some() || !system.always_has_target);
    let default_branch = system.default_branch.and_then(|default| match default {
        DefaultBranch::NamedBy(name) => branch_in(name),
        DefaultBranch::OwnIf(name) => branch.clone().filter(|_| is_set(name) && target.is_none()),
    });
    let number = |name| variable(name)?.parse::<u32>().ok();
    let attempt = system.attempt.and_then(|attempt| match attempt {
        Attempt::FromZero(name) => number(name)?.checked_add(1),
        Attempt::FromOne(name) => number(name).filter(|number| *number > 0),
        Attempt::SecondIf(name) => is_set(name).then_some(2),
    });
    let jenkins_job = || Some(format!("{}-{}", variable("JOB_NAME")?, variable("BUILD_NUMBER")?));
    let run = system.run.iter().find_map(|name| variable(name)).or_else(jenkins_job);
    // Buildkite may say HEAD, which would make unrelated runs look like one commit.
    let commit = variable(system.commit).filter(|hash| hash.bytes().all(|b| b.is_ascii_hexdigit()));
    // TeamCity then tests someone's uncommitted changes, which are proposed for the branch.
    let is_personal = is_set("BUILD_IS_PERSONAL");
    Some(Build {
        is_in_ci: true,
        commit: commit.filter(|_| !is_personal),
        default_branch,
        pull_request: pull_request.filter(|_| target.is_some()),
        target: target.or(branch.clone().filter(|_| is_personal)),
        branch,
        ci_run: run.map(|id| CiRun { id, attempt: attempt.unwrap_or(1) }),
        ..Build::default()
    })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// From "NAME=value ...".
    pub fn variables(set: &str) -> impl Fn(&str) -> Option<String> {
        move |name| {
            let mut pairs = set.split_whitespace().filter_map(|pair| pair.split_once('='));
            pairs.find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
        }
    }

    /// "commit branch target pull-request default-branch run attempt".
    pub fn in_words(build: Build) -> String {
        let run = build.ci_run.map(|run| format!("{} {}", run.id, run.attempt));
        [build.commit, build.branch, build.target, build.pull_request, build.default_branch, run]
            .map(|part| part.unwrap_or("-".into()))
            .join(" ")
    }

    #[test]
    fn each_system_is_read_with_its_traps() {
        assert_eq!(detect(&variables("GITHUB_SHA=abc CI=true TRAVIS=false SEMAPHORE=4")), None);
        for (set, wanted) in [
            (
                "GITHUB_ACTIONS=true GITHUB_SHA=abc GITHUB_HEAD_REF=topic GITHUB_REF_NAME=7/merge \
                 GITHUB_BASE_REF=main GITHUB_RUN_ID=9 GITHUB_RUN_ATTEMPT=2 CODEBUILD_BUILD_ID=host",
                "abc topic main 7/merge - 9 2",
            ),
            (
                "GITLAB_CI=true CI_COMMIT_SHA=abc CI_COMMIT_REF_NAME=main CI_PIPELINE_ID=9 \
                 CI_JOB_ID=1 CI_JOB_RETRY_COUNT=1",
                "abc main - - - 9 2",
            ),
            (
                "BUILDKITE=true BUILDKITE_COMMIT=HEAD BUILDKITE_BRANCH=main BUILDKITE_BUILD_ID=u \
                 BUILDKITE_RETRY_COUNT=0",
                "- main - - - u 1",
            ),
            (
                "CIRCLECI=true CIRCLE_SHA1=abc CIRCLE_BRANCH=a/b CIRCLE_WORKFLOW_ID=u",
                "abc a/b - - - u 1",
            ),
            (
                "TF_BUILD=True BUILD_SOURCEBRANCH=refs/pull/1/merge BUILD_BUILDID=9 \
                 SYSTEM_PULLREQUEST_SOURCEBRANCH=refs/heads/a/b \
                 SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main",
                "- a/b main - - 9 1",
            ),
            ("JENKINS_URL=x GIT_BRANCH=origin/a/b JOB_NAME=j BUILD_NUMBER=4", "- a/b - - - j-4 1"),
            (
                "JENKINS_URL=x BRANCH_NAME=PR-2 CHANGE_BRANCH=a CHANGE_TARGET=main BUILD_TAG=t",
                "- a main - - t 1",
            ),
            ("JENKINS_URL=x BRANCH_NAME=dev BRANCH_IS_PRIMARY=true", "- dev - - dev -"),
            (
                "BITBUCKET_BUILD_NUMBER=9 BITBUCKET_COMMIT=abc BITBUCKET_BRANCH=a BITBUCKET_PR_ID=7 \
                 BITBUCKET_PR_DESTINATION_BRANCH=main BITBUCKET_STEP_RUN_NUMBER=2",
                "abc a main 7 - 9 2",
            ),
            ("BITBUCKET_BUILD_NUMBER=9 BITBUCKET_TAG=v1", "- v1 - - - 9 1"),
            ("TEAMCITY_VERSION=1 BUILD_VCS_NUMBER=abc BUILD_NUMBER=9", "abc - - - - 9 1"),
            (
                "TEAMCITY_VERSION=1 BUILD_VCS_NUMBER=abc BUILD_IS_PERSONAL=true teamcity.build.branch=a",
                "- a a - - -",
            ),
            (
                "TRAVIS=true TRAVIS_COMMIT=abc TRAVIS_BRANCH=main TRAVIS_PULL_REQUEST=false \
                 TRAVIS_BUILD_ID=9 TRAVIS_JOB_RESTARTED=false",
                "abc main - - - 9 1",
            ),
            (
                "TRAVIS=true TRAVIS_BRANCH=main TRAVIS_PULL_REQUEST=7 TRAVIS_PULL_REQUEST_BRANCH=a \
                 TRAVIS_BUILD_ID=9 TRAVIS_JOB_RESTARTED=true",
                "- a main 7 - 9 2",
            ),
            (
                "CI=woodpecker DRONE=true CI_COMMIT_SHA=abc CI_COMMIT_BRANCH=main CI_PIPELINE_NUMBER=9 \
                 CI_COMMIT_SOURCE_BRANCH=a CI_COMMIT_TARGET_BRANCH=main CI_COMMIT_PULL_REQUEST=7",
                "abc a main 7 - 9 1",
            ),
            (
                "CI_SYSTEM_NAME=woodpecker CI_COMMIT_TAG=v1 CI_COMMIT_BRANCH=dev CI_REPO_DEFAULT_BRANCH=dev",
                "- v1 - - dev -",
            ),
            (
                "DRONE=true DRONE_COMMIT_SHA=abc DRONE_SOURCE_BRANCH=a DRONE_TARGET_BRANCH=a \
                 DRONE_REPO_BRANCH=dev DRONE_BUILD_NUMBER=9",
                "abc a - - dev 9 1",
            ),
            (
                "DRONE=true DRONE_SOURCE_BRANCH=a DRONE_TARGET_BRANCH=main DRONE_PULL_REQUEST=7",
                "- a main 7 - -",
            ),
            ("DRONE=true DRONE_SOURCE_BRANCH=main DRONE_TAG=v1", "- v1 - - - -"),
            (
                "APPVEYOR=True APPVEYOR_REPO_COMMIT=abc APPVEYOR_REPO_BRANCH=main APPVEYOR_BUILD_ID=9 \
                 APPVEYOR_PULL_REQUEST_NUMBER=7 APPVEYOR_PULL_REQUEST_HEAD_REPO_BRANCH=a",
                "abc a main 7 - 9 1",
            ),
            ("APPVEYOR=true APPVEYOR_REPO_BRANCH=main APPVEYOR_REPO_TAG_NAME=v1", "- v1 - - - -"),
            (
                "SEMAPHORE=true SEMAPHORE_GIT_SHA=abc SEMAPHORE_GIT_BRANCH=main SEMAPHORE_WORKFLOW_ID=u \
                 SEMAPHORE_GIT_PR_BRANCH=a SEMAPHORE_GIT_PR_NUMBER=7 SEMAPHORE_PIPELINE_RERUN=true",
                "abc a main 7 - u 2",
            ),
            ("SEMAPHORE=true SEMAPHORE_GIT_BRANCH=main", "- main - - - -"),
            (
                "CODEBUILD_BUILD_ID=p:u CODEBUILD_RESOLVED_SOURCE_VERSION=abc CODEBUILD_WEBHOOK_TRIGGER=pr/7 \
                 CODEBUILD_WEBHOOK_HEAD_REF=refs/heads/a CODEBUILD_WEBHOOK_BASE_REF=refs/heads/main",
                "abc a main pr/7 - p:u 1",
            ),
            (
                "CODEBUILD_BUILD_ID=p:u CODEBUILD_WEBHOOK_TRIGGER=branch/a \
                 CODEBUILD_WEBHOOK_HEAD_REF=refs/heads/a CODEBUILD_WEBHOOK_BASE_REF=refs/heads/main",
                "- a - - - p:u 1",
            ),
        ] {
            assert_eq!(in_words(detect(&variables(set)).unwrap()), wanted, "{set}");
        }
    }
}
