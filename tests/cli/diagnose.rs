//! `diagnose`, the checks and recordings of `hunt`, and `--try-new`, on a command that only writes a report.

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;

use crate::run::{answer, command};
use crate::support::{Project, each};

#[test]
fn a_command_without_a_runner_is_repeated_whole_and_its_text_stays_text() {
    let project = Project::new();
    let steps = ["PF"; 40].join(",");
    let found = answer(&project, "diagnose t1 --output d.md --output d.html", &steps);
    assert_eq!((&found["cause"], &found["message"]), (&"always_fails".into(), &"timed out".into()));
    assert_eq!(found["not_varied"].as_array().unwrap().len(), 5);
    assert!(
        found["verify"]
            .as_str()
            .unwrap()
            .starts_with("mcp-qa hunt --check --times 5 --report=out.xml -- ")
    );
    assert!(
        project.read("d.md").contains("## ALWAYS FAILS")
            && project.read("d.html").contains("Verify a fix")
    );
    command(&project, "diagnose t", "PF").assert().code(2).stderr(contains("matches 2 tests"));
}

#[test]
fn a_checked_hunt_fails_for_one_failure_and_says_what_clean_runs_rule_out() {
    let project = Project::new();
    command(&project, "hunt --check --times 2", "P,F")
        .assert()
        .code(1)
        .stdout(contains("timed out"));
    command(&project, "hunt --check --times 2", "P,nothing").assert().code(1);
    command(&project, "hunt --check --times 5", "P,P,P,P,P")
        .assert()
        .code(0)
        .stdout(contains("46% or more"));
}

#[test]
fn a_recorded_hunt_is_evidence_but_no_build() {
    let project = Project::new();
    command(&project, "run --record h", "PP").assert().code(0);
    command(&project, "hunt --times 4 --record h", "PP,FP,PP,PP").assert().code(0);
    let health = project.json("health h");
    assert_eq!((&health["builds"]["green"], &health["builds"]["red"]), (&1.into(), &0.into()));
    assert_eq!(
        (each(&health["tests"], "classification"), &health["tests"][0]["red_builds"]),
        (vec!["flaky"], &0.into())
    );
    assert!(
        health["tests"][0]["diagnose"]
            .as_str()
            .unwrap()
            .starts_with("mcp-qa diagnose m::t0 --history h --report=out.xml -- /")
    );
    project.report("r.xml", "FP");
    assert_eq!(project.gate("r.xml --history h --last 1 --excuse flaky"), "pass");
    // The one build stays beside the hunt's runs.
    command(&project, "run --record h --keep 2", "PPP").assert().code(0);
    assert_eq!(project.json("health h")["builds"]["green"], 2);

    command(&project, "hunt --times 1 --record only", "FP").assert().code(0);
    project.refuses(
        "gate r.xml --baseline only --excuse preexisting",
        "no recorded run can be the baseline",
    );
    assert_eq!(project.gate("only"), "fail no_tests");
}

#[test]
fn a_hunt_in_which_a_test_never_failed_does_not_make_its_failures_flakes() {
    let project = Project::new();
    for steps in ["PP", "PPP", "PPPP", "FP"] {
        command(&project, "run --record h", steps).output().unwrap();
    }
    command(&project, "hunt --times 3 --record h", "P,P,P").assert().code(0);
    assert_eq!(
        project.report("r.xml", "FPP").gate("r.xml --history h --excuse flaky"),
        "fail max_failures"
    );
}

#[test]
fn a_shuffled_hunt_excuses_nothing_in_the_usual_order() {
    let project = Project::new();
    command(&project, "hunt --shuffle --times 5 --record h", "P,F,P,P,P").assert().code(0);
    assert_eq!(project.json("flaky h")["summary"]["flaky"], 1);
    assert_eq!(
        project.report("r.xml", "F").gate("r.xml --history h --excuse flaky"),
        "fail max_failures"
    );
    command(&project, "hunt --time-zone Asia/Tokio", "P").assert().code(2);
}

#[test]
fn trying_new_tests_never_repeats_a_whole_command_that_passed() {
    let project = Project::new();
    command(&project, "run --try-new 3", "P").assert().code(2).stderr(contains("needs a history"));
    command(&project, "run --try-new 3 --record h", "P").assert().code(0);
    assert_eq!(
        each(&answer(&project, "run --try-new 3 --record h", "PP")["problems"], "code"),
        ["not_tried"]
    );
}

#[test]
fn a_quarantine_in_the_runners_spelling_excuses_its_test() {
    let project = Project::new();
    project.report("r.xml", "FP").run("quarantine add m.py::t0 --reason slow").success();
    assert_eq!(project.gate("r.xml"), "pass");
    assert_eq!(project.report("r.xml", "FF").gate("r.xml"), "fail max_failures");
    assert_eq!(project.json("explain m.py::t1 r.xml")["id"], "m::t1");
    project.run("quarantine remove m::t0").success();
    project.refuses("quarantine add spec/a_spec.rb:12 --reason slow", "is a position");
}
