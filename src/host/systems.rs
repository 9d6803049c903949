//! Which variables each CI system describes a build in.

pub const GITHUB_SIGN: &str = "GITHUB_ACTIONS";

/// Where a field has several variables, the first that is set stands. A variable that says `false`
/// is not set, and `NAME=start` is set only if its value starts like that.
#[derive(Clone, Copy)]
pub struct System {
    pub sign: &'static [&'static str],
    pub commit: &'static str,
    /// A tag counts as a branch. A run without one would be evidence for every branch.
    pub branch: &'static [&'static str],
    pub target: &'static [&'static str],
    /// Outside pull requests, the `target` names the build's own branch.
    pub always_has_target: bool,
    pub pull_request: Option<&'static str>,
    pub default_branch: Option<DefaultBranch>,
    /// Shared by all jobs of a build, so that its shards make one run.
    pub run: &'static [&'static str],
    /// Without it, a build that is started again has a new run id.
    pub attempt: Option<Attempt>,
}

#[derive(Clone, Copy)]
pub enum DefaultBranch {
    NamedBy(&'static str),
    /// The variable is set in its own builds.
    OwnIf(&'static str),
}

#[derive(Clone, Copy)]
pub enum Attempt {
    FromZero(&'static str),
    FromOne(&'static str),
    /// The variable is set in all attempts but the first, which it cannot tell apart.
    SecondIf(&'static str),
}

const UNKNOWN: System = System {
    sign: &[],
    commit: "",
    branch: &[],
    target: &[],
    always_has_target: false,
    pull_request: None,
    default_branch: None,
    run: &[],
    attempt: None,
};

/// The first whose sign is set stands. CodeBuild can host the jobs of others, and Woodpecker can
/// pose as Drone.
pub const SYSTEMS: [System; 14] = [
    System {
        sign: &[GITHUB_SIGN],
        commit: "GITHUB_SHA",
        branch: &["GITHUB_HEAD_REF", "GITHUB_REF_NAME"],
        target: &["GITHUB_BASE_REF"],
        pull_request: Some("GITHUB_REF_NAME"),
        run: &["GITHUB_RUN_ID"],
        attempt: Some(Attempt::FromOne("GITHUB_RUN_ATTEMPT")),
        ..UNKNOWN
    },
    System {
        sign: &["GITLAB_CI"],
        commit: "CI_COMMIT_SHA",
        branch: &["CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_REF_NAME"],
        target: &["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"],
        pull_request: Some("CI_MERGE_REQUEST_IID"),
        default_branch: Some(DefaultBranch::NamedBy("CI_DEFAULT_BRANCH")),
        run: &["CI_PIPELINE_ID"],
        attempt: Some(Attempt::FromZero("CI_JOB_RETRY_COUNT")),
        ..UNKNOWN
    },
    System {
        sign: &["BUILDKITE"],
        commit: "BUILDKITE_COMMIT",
        branch: &["BUILDKITE_BRANCH"],
        target: &["BUILDKITE_PULL_REQUEST_BASE_BRANCH"],
        pull_request: Some("BUILDKITE_PULL_REQUEST"),
        default_branch: Some(DefaultBranch::NamedBy("BUILDKITE_PIPELINE_DEFAULT_BRANCH")),
        run: &["BUILDKITE_BUILD_ID"],
        attempt: Some(Attempt::FromZero("BUILDKITE_RETRY_COUNT")),
        ..UNKNOWN
    },
    System {
        sign: &["CIRCLECI"],
        commit: "CIRCLE_SHA1",
        branch: &["CIRCLE_BRANCH", "CIRCLE_TAG"],
        run: &["CIRCLE_WORKFLOW_ID"],
        ..UNKNOWN
    },
    System {
        sign: &["TF_BUILD"],
        commit: "BUILD_SOURCEVERSION",
        branch: &["SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH"],
        target: &["SYSTEM_PULLREQUEST_TARGETBRANCH"],
        pull_request: Some("SYSTEM_PULLREQUEST_PULLREQUESTID"),
        run: &["BUILD_BUILDID"],
        attempt: Some(Attempt::FromOne("SYSTEM_JOBATTEMPT")),
        ..UNKNOWN
    },
    System {
        sign: &["JENKINS_URL"],
        commit: "GIT_COMMIT",
        branch: &["CHANGE_BRANCH", "BRANCH_NAME", "GIT_LOCAL_BRANCH", "GIT_BRANCH"],
        target: &["CHANGE_TARGET"],
        pull_request: Some("CHANGE_ID"),
        default_branch: Some(DefaultBranch::OwnIf("BRANCH_IS_PRIMARY")),
        run: &["BUILD_TAG"],
        ..UNKNOWN
    },
    System {
        sign: &["BITBUCKET_BUILD_NUMBER"],
        commit: "BITBUCKET_COMMIT",
        branch: &["BITBUCKET_BRANCH", "BITBUCKET_TAG"],
        target: &["BITBUCKET_PR_DESTINATION_BRANCH"],
        pull_request: Some("BITBUCKET_PR_ID"),
        run: &["BITBUCKET_BUILD_NUMBER"],
        attempt: Some(Attempt::FromOne("BITBUCKET_STEP_RUN_NUMBER")),
        ..UNKNOWN
    },
    // The names in lower case are parameters, which `teamcity.rs` reads.
    System {
        sign: &["TEAMCITY_VERSION"],
        commit: "BUILD_VCS_NUMBER",
        branch: &[
            "teamcity.pullRequest.source.branch",
            "teamcity.build.branch",
            "teamcity.build.vcs.branch.",
        ],
        target: &["teamcity.pullRequest.target.branch"],
        pull_request: Some("teamcity.pullRequest.number"),
        default_branch: Some(DefaultBranch::OwnIf("teamcity.build.branch.is_default")),
        run: &["teamcity.build.id", "BUILD_NUMBER"],
        ..UNKNOWN
    },
    System {
        sign: &["TRAVIS"],
        commit: "TRAVIS_COMMIT",
        branch: &["TRAVIS_PULL_REQUEST_BRANCH", "TRAVIS_BRANCH"],
        target: &["TRAVIS_BRANCH"],
        always_has_target: true,
        pull_request: Some("TRAVIS_PULL_REQUEST"),
        run: &["TRAVIS_BUILD_ID"],
        attempt: Some(Attempt::SecondIf("TRAVIS_JOB_RESTARTED")),
        ..UNKNOWN
    },
    System {
        sign: &["CI=woodpecker", "CI_SYSTEM_NAME=woodpecker"],
        commit: "CI_COMMIT_SHA",
        branch: &["CI_COMMIT_SOURCE_BRANCH", "CI_COMMIT_TAG", "CI_COMMIT_BRANCH"],
        target: &["CI_COMMIT_TARGET_BRANCH"],
        pull_request: Some("CI_COMMIT_PULL_REQUEST"),
        default_branch: Some(DefaultBranch::NamedBy("CI_REPO_DEFAULT_BRANCH")),
        run: &["CI_PIPELINE_NUMBER"],
        ..UNKNOWN
    },
    System {
        sign: &["DRONE"],
        commit: "DRONE_COMMIT_SHA",
        branch: &["DRONE_TAG", "DRONE_SOURCE_BRANCH", "DRONE_BRANCH"],
        target: &["DRONE_TARGET_BRANCH", "DRONE_BRANCH"],
        always_has_target: true,
        pull_request: Some("DRONE_PULL_REQUEST"),
        default_branch: Some(DefaultBranch::NamedBy("DRONE_REPO_BRANCH")),
        run: &["DRONE_BUILD_NUMBER"],
        ..UNKNOWN
    },
    System {
        sign: &["APPVEYOR"],
        commit: "APPVEYOR_REPO_COMMIT",
        branch: &[
            "APPVEYOR_PULL_REQUEST_HEAD_REPO_BRANCH",
            "APPVEYOR_REPO_TAG_NAME",
            "APPVEYOR_REPO_BRANCH",
        ],
        target: &["APPVEYOR_REPO_BRANCH"],
        always_has_target: true,
        pull_request: Some("APPVEYOR_PULL_REQUEST_NUMBER"),
        run: &["APPVEYOR_BUILD_ID"],
        ..UNKNOWN
    },
    System {
        sign: &["SEMAPHORE=true"],
        commit: "SEMAPHORE_GIT_SHA",
        branch: &["SEMAPHORE_GIT_PR_BRANCH", "SEMAPHORE_GIT_TAG_NAME", "SEMAPHORE_GIT_BRANCH"],
        target: &["SEMAPHORE_GIT_BRANCH"],
        always_has_target: true,
        pull_request: Some("SEMAPHORE_GIT_PR_NUMBER"),
        run: &["SEMAPHORE_WORKFLOW_ID"],
        attempt: Some(Attempt::SecondIf("SEMAPHORE_PIPELINE_RERUN")),
        ..UNKNOWN
    },
    System {
        sign: &["CODEBUILD_BUILD_ID"],
        commit: "CODEBUILD_RESOLVED_SOURCE_VERSION",
        branch: &["CODEBUILD_WEBHOOK_HEAD_REF"],
        target: &["CODEBUILD_WEBHOOK_BASE_REF"],
        always_has_target: true,
        pull_request: Some("CODEBUILD_WEBHOOK_TRIGGER=pr/"),
        run: &["CODEBUILD_BUILD_ID"],
        ..UNKNOWN
    },
];
