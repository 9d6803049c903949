//! Many builds through one cache: whose history each of them sees, and that none is lost.

use super::github::{Job, Repository};
use crate::support::Project;

const EXCUSE_FLAKY: (&str, &str) = ("args", "--excuse flaky --allow left_out");

/// The letters of one test over the runs in a history folder.
fn history(project: &Project, folder_and_flags: &str, test: usize) -> String {
    let answer = project.json(&format!("flaky {folder_and_flags}"));
    let mut tests = answer["tests"].as_array().unwrap().iter();
    let row = tests.find(|row| row["id"] == format!("m::t{test}")).unwrap();
    row["history"].as_str().unwrap().to_owned()
}

/// Runs one test, and returns all that the job's folder then knows of it.
fn add(job: &Job, letter: &str, inputs: &[(&str, &str)]) -> String {
    job.run_tests(letter, inputs);
    history(&job.project, ".mcp-qa", 0)
}

/// The first test is flaky, and the second breaks.
#[test]
fn flakes_pass_and_a_regression_fails_every_time() {
    let repository = Repository::default();
    let (one, two) = ("one>main", "two>main");
    let builds = [
        ("main", "PPP", "pass"),
        // The pull request starts before main has seen a flake.
        (one, "FPP", "fail"),
        ("main", "FPP", "fail"),
        ("main", "PPP", "pass"),
        (one, "PPP", "pass"),
        ("main", "PPP", "pass"),
        ("main", "FPP", "pass"),
        ("main", "PPP", "pass"),
        (one, "FPP", "pass"),
        (two, "PFP", "fail"),
        ("main", "PPP", "pass"),
        (two, "PFP", "fail"),
        // It has broken the flaky test, which is excused twice at most.
        (one, "FPP", "pass"),
        ("main", "PPP", "pass"),
        (one, "FPP", "fail"),
        (two, "FFP", "fail"),
        (one, "FPP", "fail"),
        ("main", "PFP", "fail"),
        ("main", "FFP", "fail"),
        ("main", "PFP", "fail"),
        (two, "PFP", "fail"),
        ("main", "PPP", "pass"),
        (two, "FPP", "pass"),
    ];
    for (count, (branch, letters, decision)) in builds.into_iter().enumerate() {
        let job = repository.job(branch);
        job.run_tests(letters, &[EXCUSE_FLAKY]).is(decision);
        let seen = builds[..=count].iter().filter(|other| ["main", branch].contains(&other.0));
        let wanted: String = seen.map(|other| &other.1[..1]).collect();
        assert_eq!(history(&job.project, ".mcp-qa", 0), wanted, "build {count}");
    }
    assert!(repository.cache.borrow().refused.is_empty());
}

#[test]
fn a_busy_main_does_not_push_a_pull_requests_reds_out() {
    let repository = Repository::default();
    let inputs = [EXCUSE_FLAKY, ("keep", "5")];
    for decision in ["pass", "pass", "fail"] {
        for letters in ["PP", "FP", "PP", "FP", "PP"] {
            repository.job("main").run_tests(letters, &inputs);
        }
        repository.job("topic>main").run_tests("FP", &inputs).is(decision);
    }
    assert_eq!(add(&repository.job("main"), "PP", &inputs), "FPFPP");
}

/// The first test has flaked on this branch.
fn with_flake_on(branch: &str) -> Repository {
    let repository = Repository::default();
    for letters in ["PP", "FP", "PP", "FP", "PP"] {
        repository.job(branch).run_tests(letters, &[]);
    }
    repository
}

#[test]
fn a_flake_is_not_excused_where_its_red_cannot_be_saved() {
    let repository = with_flake_on("main");
    repository.cache.borrow_mut().is_read_only = true;
    repository.job("topic>main").run_tests("PP", &[EXCUSE_FLAKY]).is("pass");
    repository.job("topic>main").run_tests("FP", &[EXCUSE_FLAKY]).is("fail").says("not be saved");
    let job = repository.job("topic>main");
    job.project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t0'\nreason = 'r'");
    job.run_tests("FP", &[EXCUSE_FLAKY]).is("pass");
}

#[test]
fn a_merge_queue_restores_its_targets_history() {
    let repository = with_flake_on("release");
    let mut job = repository.job("gh-readonly-queue/release/pr-7-abc");
    job.scopes.push("refs/heads/release".into());
    job.project.set("GITHUB_EVENT_NAME=merge_group");
    job.values.insert("github.event_name".into(), "merge_group".into());
    job.values.insert("github.event.merge_group.base_ref".into(), "refs/heads/release".into());
    job.run_tests("FP", &[EXCUSE_FLAKY]).is("pass");
}

#[test]
fn builds_that_overlap_are_both_kept() {
    let repository = Repository::default();
    let inputs = [("run", "tests"), ("path", "r.xml"), ("keep", "2")];
    for _ in 0..3 {
        let overtake = || drop(repository.job("main").run_tests("F", &inputs[2..]));
        repository.job("main").plan("P").uses_while(&inputs, &overtake).is("pass");
    }
    // The newest two that the slower build knew of, and the one that it learned of afterwards.
    assert_eq!(add(&repository.job("main"), "P", &[]), "PFPP");
}

#[test]
fn a_build_that_is_started_again_adds_an_attempt() {
    let repository = Repository::default();
    repository.job("main").run_tests("F", &[]);
    let mut again = repository.job("main");
    again.project.build(1000, "main").set("GITHUB_RUN_ATTEMPT=2");
    again.run_tests("P", &[]).is("pass");
    assert_eq!(add(&repository.job("main"), "P", &[]), "FPP");
}

#[test]
fn legs_that_cannot_be_told_apart_lose_no_failure() {
    let repository = Repository::default();
    for letter in ["P", "F"] {
        let mut leg = repository.job("main");
        leg.project.build(1000, "main");
        leg.run_tests(letter, &[]);
    }
    assert_eq!(add(&repository.job("main"), "P", &[]), "FP");
}

#[test]
fn workflows_jobs_and_legs_each_have_a_history() {
    let repository = Repository::default();
    let differences = [
        "",
        "GITHUB_WORKFLOW_REF=o/r/.github/workflows/nightly.yml@refs/heads/main",
        "GITHUB_JOB=other",
        "RUNNER_OS=macOS",
        "{\n  \"python\": \"3.13, free\"\n}",
    ];
    let mut artifacts = Vec::new();
    for wanted in ["P", "PP"] {
        for difference in differences {
            let mut job = repository.job("main");
            if difference.starts_with('{') {
                job.values.insert("toJSON(matrix)".into(), difference.into());
            } else {
                job.project.set(difference);
            }
            assert_eq!(add(&job, "P", &[]), wanted, "{difference}");
            artifacts.push(job.artifacts().remove(0).replace("mcp-qa-history-", ""));
        }
    }
    let names = "ci-test-Linux nightly-test-Linux ci-other-Linux ci-test-macOS \
                 ci-test-Linux-python-3.13-free";
    assert_eq!(artifacts[..5].join(" "), names);
}

#[test]
fn two_uses_in_a_job_each_have_a_history() {
    // Steps without an id, with one, and inside another composite action.
    for (names, ends) in [
        (["__o_mcp-qa", "__o_mcp-qa_2"], ["", "-2"]),
        (["unit", "browser"], ["-unit", "-browser"]),
        (["__wrapper", "__wrapper"], ["", "-use-2"]),
    ] {
        let repository = Repository::default();
        for runs in 1..=2 {
            let mut job = repository.job("main");
            for ((name, end), letter) in names.iter().zip(ends).zip(["P", "F"]) {
                job.project.set(&format!("GITHUB_ACTION={name}"));
                job.run_tests(letter, &[]);
                let laptop = job.download(&format!("mcp-qa-history-ci-test-Linux{end}"));
                assert_eq!(history(&laptop, "got", 0), letter.repeat(runs), "{name}");
            }
            assert_eq!(job.project.files_in(".mcp-qa").len(), 2 * runs);
        }
        assert!(repository.cache.borrow().refused.is_empty());
    }
}

#[test]
fn a_use_keeps_its_history_when_the_one_before_it_is_skipped() {
    let repository = Repository::default();
    let mut job = repository.job("main");
    job.run_tests("P", &[]);
    job.project.set("GITHUB_ACTION=__o_mcp-qa_2");
    job.run_tests("F", &[]);
    let mut job = repository.job("main");
    job.project.set("GITHUB_ACTION=__o_mcp-qa_2");
    assert_eq!(add(&job, "F", &[]), "FF");
}

#[test]
fn histories_under_the_older_keys_are_found() {
    let repository = Repository::default();
    // The key of the job `test` and the variant `py`.
    let key = "mcp-qa-history-Linux-03908a2c44b6193da7edec92a3670bf9-900-1";
    let mut old = Project::new();
    for (number, branch, letter, scope) in
        [(900, "main", "S", "refs/heads/main"), (901, "topic>main", "F", "refs/pull/topic/merge")]
    {
        old.build(number, branch).report("r.xml", letter);
        old.run("record r.xml --into h --variant py").success();
        repository.cache.borrow_mut().save(scope, key, ".mcp-qa", &old.path("h"));
    }
    for (branch, wanted) in [("main", "SP"), ("topic>main", "SFPP"), ("main", "SPP")] {
        let job = repository.job(branch);
        job.run_tests("P", &[("variant", "py")]);
        assert_eq!(history(&job.project, ".mcp-qa --variant py", 0), wanted, "{branch}");
    }
    // Once main has let the old run go, a new pull request does not bring it back.
    repository.job("main").run_tests("P", &[("variant", "py"), ("keep", "1")]);
    let mut job = repository.job("new>main");
    job.values.insert("github.event.action".into(), "opened".into());
    job.run_tests("F", &[("variant", "py")]);
    assert_eq!(history(&job.project, ".mcp-qa --variant py", 0), "PF");
}

#[test]
fn git_ignores_a_restored_folder_but_not_the_repositorys_own() {
    let repository = Repository::default();
    // The first build saves a cache that has no `.gitignore`.
    for is_committed in [true, false] {
        let job = repository.job("main");
        if is_committed {
            job.project.write(".mcp-qa/.gitkeep", "");
        }
        job.run_tests("P", &[]).is("pass");
        assert_eq!(job.project.path(".mcp-qa/.gitignore").exists(), !is_committed);
    }
}
