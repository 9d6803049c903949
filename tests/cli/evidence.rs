//! Histories, reruns and baselines, from the paths to the verdict.

use crate::support::{Project, each};

fn with_a_flake() -> Project {
    let project = Project::new();
    project.runs("PP FP PP PP FP PP PP");
    project
}

#[test]
fn history_informs_and_excuses_only_on_request() {
    let project = with_a_flake();
    project.report("now.xml", "FF");
    let told = project.json("gate now.xml --history runs");
    assert_eq!(each(&told["failures"], "classification"), ["flaky", "new_failure"]);
    assert_eq!(each(&told["failures"], "history"), ["PFPPFPPF", "PPPPPPPF"]);
    let asked = project.json("gate now.xml --history runs --excuse flaky");
    assert_eq!(
        [each(&asked["excused"], "id"), each(&asked["failures"], "id")],
        [["m::t0"], ["m::t1"]]
    );
}

#[test]
fn last_leaves_older_flakes_out() {
    let project = with_a_flake();
    project.report("now.xml", "FP");
    assert_eq!(project.gate("now.xml --history runs --excuse flaky"), "pass");
    assert_eq!(project.gate("now.xml --history runs --excuse flaky --last 2"), "fail max_failures");
}

#[test]
fn the_judged_run_is_not_its_own_history() {
    assert_eq!(with_a_flake().json("gate runs/7.xml --history runs")["runs_analyzed"], 7);
}

#[test]
fn a_cold_or_damaged_history_neither_blocks_nor_excuses() {
    let project = Project::new();
    project.report("green.xml", "P").report("red.xml", "F");
    assert_eq!(project.gate("green.xml --history runs --excuse flaky"), "pass no_history");
    assert_eq!(
        project.gate("red.xml --history runs --excuse flaky"),
        "fail max_failures no_history"
    );
    project.runs("P P").write("runs/3.xml", "<testsuite>");
    assert_eq!(project.gate("green.xml --history runs"), "pass unreadable_history");
}

#[test]
fn an_outage_makes_no_test_flaky() {
    let project = Project::new();
    project.runs("PPPPPP PPPPPP EEEEEE PPPPPP PPPPPP FFFFFF");
    let answer = project.json("flaky runs");
    let outages: Vec<_> =
        answer["runs"].as_array().unwrap().iter().map(|run| &run["outage"]).collect();
    assert_eq!(outages, [false, false, true, false, false, false]);
    assert_eq!(answer["summary"]["new_failure"], 6);
    assert_eq!(project.json("flaky runs --same-commit")["summary"]["flaky"], 6);
}

#[test]
fn reruns_clear_failures_in_order() {
    let project = Project::new();
    project.report("now.xml", "FFP").report("a.xml", "PF").report("b.xml", "-P");
    assert_eq!(project.gate("now.xml --rerun a.xml"), "fail max_failures");
    assert_eq!(project.gate("now.xml --rerun a.xml --rerun b.xml"), "pass");
    assert_eq!(project.json("gate now.xml --rerun a.xml --rerun b.xml")["totals"]["retried"], 2);
    project.refuses("gate now.xml --rerun gone.xml", "gone.xml");
}

#[test]
fn an_id_that_failed_twice_must_pass_twice() {
    let project = Project::new();
    project.report("now/linux.xml", "F").report("now/mac.xml", "F");
    project.report("again/linux.xml", "P").report("again/mac.xml", "P");
    project.run("gate now --rerun again/linux.xml --rerun again/linux.xml").code(1);
    assert_eq!(project.gate("now --rerun again"), "pass");
}

#[test]
fn a_baseline_tells_old_failures_from_new_and_notices_what_vanished() {
    let project = Project::new();
    project.report("base.xml", "FFPPS").report("now.xml", "FXF");
    let answer = project.json("gate now.xml --baseline base.xml --excuse preexisting");
    assert_eq!(each(&answer["excused"], "id"), ["m::t0"]);
    assert_eq!(each(&answer["failures"], "id"), ["m::t1", "m::t2"]);
    assert_eq!(answer["missing"], serde_json::json!(["m::t3"]));
    assert_eq!(project.gate("now.xml --baseline now.xml"), "fail max_failures own_baseline");
}

#[test]
fn a_baseline_that_also_matches_the_judged_report_leaves_it_out() {
    let project = Project::new();
    project.report("base.xml", "P").report("now.xml", "F");
    assert_eq!(project.gate("now.xml --baseline *.xml --excuse preexisting"), "fail max_failures");
}
