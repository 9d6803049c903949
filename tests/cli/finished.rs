//! Whether a runner got to the end, and what a build's later attempts leave of its first.

use crate::support::{Project, each, report};

const TOLERANT: &str = "now.xml --max-failures 1 --exit-code 1";

#[test]
fn a_renamed_test_is_no_early_stop_but_an_unreached_one_is() {
    let mut project = Project::new();
    project.builds(1, "main", "-PPPP").build(2, "topic>main");
    for (now, is_verified) in [
        ("-PFPP", true),
        ("P-FPP", true),
        ("-PFSP", true),
        ("-PFP", false),
        ("PPPPF", true),
        ("PPPF", false),
        ("-PFSS", false),
        ("--FP-P", false),
    ] {
        for evidence in ["--history h", "--baseline h"] {
            let wanted = if is_verified { "pass" } else { "fail unverified_exit" };
            assert_eq!(
                project.report("now.xml", now).gate(&format!("{TOLERANT} {evidence}")),
                wanted,
                "{now}"
            );
        }
    }
    let answer = project
        .report("now.xml", "-PFSS")
        .json(&format!("gate {TOLERANT} --baseline h --max-missing 0"));
    assert!(each(&answer["problems"], "message")[0].contains("(m::t3, m::t4)"));
}

#[test]
fn a_test_counts_as_deleted_once_a_green_run_did_without_it() {
    for evidence in ["--history h", "--baseline h"] {
        let mut project = Project::new();
        let mut after = |first, branch, runs| {
            project.builds(first, branch, runs).build(99, "topic>main");
            project.report("now.xml", "FP").gate(&format!("{TOLERANT} {evidence}"))
        };
        assert_eq!(after(1, "main", "PPP"), "fail unverified_exit");
        assert_eq!(after(2, "other>main", "PP"), "fail unverified_exit");
        assert_eq!(after(3, "topic>main", "FP"), "fail unverified_exit");
        assert_eq!(after(4, "topic>main", "PP"), "pass");
        assert_eq!(after(5, "main", "PPPP"), "fail unverified_exit");
        assert_eq!(after(6, "main", "PP"), "pass");
    }
}

#[test]
fn runs_that_died_or_stopped_early_show_no_tests() {
    for (past, flags) in
        [("P", "--exit-code 137"), ("PF", "--exit-code 1"), ("PF", "--rerun again.xml")]
    {
        let mut project = Project::new();
        project.build(1, "main").report("r.xml", past).report("again.xml", "-P");
        project.run(&format!("record r.xml --into h {flags}")).success();
        project.build(2, "main").report("now.xml", "PF");
        assert_eq!(
            project.gate(&format!("{TOLERANT} --history h")),
            "fail unverified_exit",
            "{flags}"
        );
    }
}

/// Records the parts of each attempt at build 7. A part that ends in `!` was killed.
fn attempts(project: &Project, attempts: &[&str]) {
    for (parts, attempt) in attempts.iter().zip(1..) {
        for (index, part) in parts.split(' ').enumerate() {
            let xml = report(part.trim_end_matches('!'), &format!("id='{index}'"));
            let killed = if part.ends_with('!') { "--exit-code 137" } else { "" };
            let flags = format!("--run-id 7 --attempt {attempt} --branch main {killed}");
            project.write("r.xml", xml).run(&format!("record r.xml --into h {flags}")).success();
        }
    }
}

#[test]
fn each_tests_latest_execution_over_the_attempts_is_judged() {
    for (parts, wanted) in [
        (&["F-- -FP", "-PP"][..], "fail max_failures"),
        (&["F-- -FP", "-PP", "P--"], "pass"),
        (&["F-- -PP", "S--"], "fail max_failures"),
        (&["P-- -PP", "F--"], "fail max_failures"),
        (&["P-- -P-!", "-PP"], "pass"),
        (&["F-- -P-!", "P--"], "fail interrupted runner_failed"),
        (&["F-- ---!", "P--"], "fail interrupted runner_failed empty_report"),
        (&["F-- ---!", "P-- -PP"], "pass"),
        (&["FP PF", "PP"], "fail max_failures repeated_id"),
        (&["FP PF", "PP", "PP PP"], "pass"),
    ] {
        let project = Project::new();
        attempts(&project, parts);
        assert_eq!([project.gate("h"), project.gate("h --one-run")], [wanted; 2], "{parts:?}");
    }
}

#[test]
fn a_partial_attempt_is_not_the_whole_suite() {
    let mut project = Project::new();
    attempts(&project, &["PP-- --FP", "--PP"]);
    project.build(8, "topic>main").report("now.xml", "--FP");
    for evidence in ["--history h", "--baseline h"] {
        assert!(
            project.gate(&format!("{TOLERANT} {evidence}")).starts_with("fail unverified_exit"),
            "{evidence}"
        );
    }
}

#[test]
fn a_red_baseline_does_not_hide_what_the_history_misses() {
    let mut project = Project::new();
    project.builds(1, "main", "PPPP FP").build(3, "topic>main").report("now.xml", "FP");
    assert_eq!(project.gate(&format!("{TOLERANT} --baseline h")), "fail unverified_exit");
}

#[test]
fn earlier_builds_do_not_stand_in_for_a_dead_shard() {
    let mut project = Project::new();
    project.builds(1, "main", "PPPP PP");
    for flags in ["", "--one-run", "--record kept"] {
        assert!(
            project
                .gate(&format!("h --min-tests 4 {flags}"))
                .starts_with("fail min_tests other_recordings"),
            "{flags}"
        );
    }
    project
        .build(3, "main")
        .report("r.xml", "F")
        .run("record r.xml --into h --variant mac")
        .success();
    project.refuses("gate h", "only as another variant, mac");
}

#[test]
fn a_recording_that_is_passed_on_keeps_its_build_and_its_latest_attempt() {
    let mut project = Project::new();
    project.builds(7, "topic>main", "F").set("GITHUB_RUN_ATTEMPT=2");
    project.report("r.xml", "P").run("record r.xml --into h").success();
    let copied = project.build(8, "main").json("record h --into kept");
    assert_eq!([&copied["branch"], &copied["run_id"]], ["topic", "7"]);
    assert_eq!([&copied["totals"]["tests"], &copied["totals"]["failed"]], [1, 0]);
    project.refuses("gate r.xml --baseline kept", "no recorded run can be the baseline");
}

#[test]
fn a_suites_hook_does_not_show_that_the_runner_went_on() {
    let with_hook = |letters| {
        report(letters, "").replace("</testsuite>", "<testcase name='[AfterSuite]'/></testsuite>")
    };
    for (before, wanted) in
        [("PFS", "fail unverified_exit"), ("", "fail unverified_exit"), ("PP", "pass")]
    {
        let mut project = Project::new();
        project.build(1, "main").write("before.xml", with_hook(before) + "\n");
        project.run("record before.xml --into h").success();
        project.build(2, "topic>main").write("now.xml", with_hook("PFS"));
        for evidence in ["--baseline before.xml", "--history h"] {
            assert_eq!(
                project.gate(&format!("{TOLERANT} {evidence}")),
                wanted,
                "{before} {evidence}"
            );
        }
    }
}

#[test]
fn a_test_that_was_skipped_for_the_failure_did_not_run() {
    let project = Project::new();
    for (before, now, why, wanted) in [
        ("PPP", "FSP", "t1 depends on t0", "fail unverified_exit"),
        ("PPP", "FSPP", "t1 depends on t0", "fail unverified_exit"),
        ("PPP", "FSP", "not on Linux", "pass"),
        ("PSP", "FSP", "it depends on a network", "pass"),
    ] {
        let xml = report(now, "").replace("<skipped", &format!("<skipped message='{why}'"));
        project.report("before.xml", before).write("now.xml", xml);
        assert_eq!(
            project.gate(&format!("{TOLERANT} --baseline before.xml")),
            wanted,
            "{now}: {why}"
        );
        let recording = project.json("record now.xml --exit-code 1 --into h")["file"].clone();
        let gate =
            format!("{} --max-failures 1 --baseline before.xml", recording.as_str().unwrap());
        assert_eq!(project.gate(&gate), wanted, "recorded {now}: {why}");
    }
}
