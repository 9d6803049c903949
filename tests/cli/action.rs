//! The shell steps of the GitHub Action, with the binary already built.

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::str::contains;

use crate::support::Project;

fn job() -> Project {
    let mut project = Project::new();
    let bin = project.path("temp/mcp-qa/bin");
    std::fs::create_dir_all(&bin).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_mcp-qa"), bin.join("mcp-qa")).unwrap();
    project.set("GITHUB_ACTIONS=true GITHUB_JOB=test GITHUB_OUTPUT=outputs GITHUB_PATH=path");
    project.set("RUNNER_TEMP=temp RUNNER_OS=Linux RUNNER_ARCH=X64");
    project.set("INPUT_PATH=r.xml INPUT_EXIT_CODE=unknown INPUT_HISTORY=.mcp-qa INPUT_KEEP=100");
    project
}

fn step(project: &Project, name: &str, inputs: &[(&str, &str)]) -> Assert {
    let action = env!("CARGO_MANIFEST_DIR");
    let mut step = project.write("outputs", "").program(&format!("{action}/action/step.sh"), name);
    step.env("GITHUB_ACTION_PATH", action).envs(inputs.iter().copied()).assert()
}

#[test]
fn red_builds_are_recorded_and_then_explain_a_flake() {
    let mut project = job();
    project.set("INPUT_VARIANT=linux");
    for (run, (letters, code)) in
        [("P", 0), ("F", 1), ("P", 0), ("P", 0), ("F", 0)].iter().enumerate()
    {
        project.set(&format!("GITHUB_RUN_ID={run}")).report("r.xml", letters);
        let exit_code = if *letters == "F" { "0 1" } else { "0" };
        let inputs = [("INPUT_ARGS", "--excuse\nflaky"), ("INPUT_EXIT_CODE", exit_code)];
        step(&project, "gate", &inputs).code(*code);
        assert!(project.read("outputs").ends_with("has-history=true\n"));
        assert_eq!(project.path(".mcp-qa").read_dir().unwrap().count(), run + 1);
    }
}

#[test]
fn the_paths_are_always_one_run_and_never_evaluated() {
    let project = job();
    project.report("legs/a $(touch x).xml", "F").report("-b.xml", "P");
    let paths = [("INPUT_PATH", "legs/a $(touch x).xml\r\n\n  -b.xml\n"), ("INPUT_HISTORY", "")];
    step(&project, "gate", &paths).code(1);
    assert!(project.read("outputs").starts_with("decision=fail\ntests=2\n"));
    assert!(!project.path("x").exists());
}

#[test]
fn an_exit_code_that_never_arrived_is_an_error() {
    let project = job();
    project.report("r.xml", "P");
    step(&project, "gate", &[("INPUT_EXIT_CODE", "")]).code(2).stdout(contains("is empty"));
}

#[test]
fn failing_to_record_is_only_a_warning() {
    let project = job();
    project.report("r.xml", "P").write(".mcp-qa", "a file is in the way");
    step(&project, "gate", &[]).success().stderr(contains("::warning title=not_recorded"));
    assert!(!project.read("outputs").contains("has-history"));
}

#[test]
fn legs_share_the_binary_but_not_the_history() {
    let project = job();
    let keys = ["a", "a,b"].map(|leg| {
        step(&project, "keys", &[("INPUT_VARIANT", leg)]).success();
        project.read("outputs").lines().map(str::to_owned).collect::<Vec<_>>()
    });
    assert!(keys[0][0] == keys[1][0] && keys[0][1] != keys[1][1] && !keys[1][1].contains(','));
}
