//! Each threshold and problem: when it fails the gate, and that it is silent otherwise.

use crate::support::Project;

#[test]
fn a_value_equal_to_its_limit_passes() {
    let project = Project::new();
    project.report("now.xml", "PPRFS-").report("base.xml", "PPPPPP");
    for (rule, equal, beyond) in [
        ("max-failures", "1", "0"),
        ("min-pass-rate", "0.75", "0.7501"),
        ("min-tests", "4 --max-failures 1", "5 --max-failures 1"),
        ("min-parts", "1 --max-failures 1", "2 --max-failures 1"),
        ("max-skipped", "1 --max-failures 1", "0 --max-failures 1"),
        ("max-retried", "1 --max-failures 1", "0 --max-failures 1"),
        ("max-missing", "1 --max-failures 1", "0 --max-failures 1"),
    ] {
        let gate = |limit| project.gate(&format!("now.xml --baseline base.xml --{rule} {limit}"));
        assert_eq!(gate(equal), "pass", "{rule}");
        assert_eq!(gate(beyond), format!("fail {}", rule.replace('-', "_")));
    }
}

#[test]
fn the_sample_runs_fail_for_two_reasons() {
    let samples = Project::samples();
    assert_eq!(samples.gate("runs/*.xml"), "fail max_failures max_flaky_rate");
    assert_eq!(samples.gate("runs/*.xml --max-failures 1 --max-flaky-rate 0.2"), "pass");
}

#[test]
fn a_flaky_rate_is_not_applied_to_one_run() {
    let answer = Project::samples().json("gate green.xml --max-flaky-rate 0");
    assert_eq!(answer["checks"][1]["status"], "not_applied");
}

#[test]
fn a_run_in_which_nothing_ran_fails() {
    let project = Project::new();
    assert_eq!(project.report("skips.xml", "SS").gate("skips.xml"), "fail no_tests");
    assert_eq!(Project::samples().gate("empty_suite.xml --max-failures 9"), "fail no_tests");
    assert_eq!(Project::samples().json("parse empty_suite.xml")["totals"]["tests"], 0);
}

#[test]
fn the_runners_exit_code_is_evidence() {
    for (arguments, wanted) in [
        ("green.xml --exit-code 0", "pass"),
        ("green.xml --exit-code 0 --exit-code 3", "fail runner_failed"),
        ("failures.xml --exit-code 1 --max-failures 2", "fail unverified_exit"),
        ("failures.xml --exit-code 1 --max-failures 2 --min-tests 4", "pass"),
        ("failures.xml --exit-code 137 --max-failures 2 --min-tests 4", "fail interrupted"),
        ("failures.xml --exit-code 3221225477 --max-failures 2 --min-tests 4", "fail interrupted"),
        ("failures.xml --exit-code -9 --max-failures 2 --min-tests 4", "fail interrupted"),
    ] {
        assert_eq!(Project::samples().gate(arguments), wanted, "{arguments}");
    }
}

#[test]
fn files_beside_good_reports_are_problems_whose_level_can_be_changed() {
    for (xml, code, by_default) in [
        ("<testsuite/>", "empty_report", "pass"),
        ("<coverage/>", "not_a_report", "pass"),
        ("<robot/>", "unsupported_format", "fail"),
    ] {
        let project = Project::new();
        project.report("r/good.xml", "P").write("r/other.xml", xml);
        assert_eq!(project.gate("r"), format!("{by_default} {code}"));
        assert_eq!(project.gate(&format!("r --allow {code}")), format!("pass {code}"));
        assert_eq!(project.gate(&format!("r --deny {code}")), format!("fail {code}"));
    }
}

#[test]
fn one_shards_failure_does_not_explain_anothers_exit_code() {
    let project = Project::new();
    let gate = |shards: &str, flags: &str| {
        project
            .runs(shards)
            .gate(&format!("runs --max-failures 2 --min-tests 2 --exit-code 1 {flags}"))
    };
    assert_eq!(gate("F- -P", "--exit-code 0"), "pass");
    assert_eq!(gate("F- -P", "--exit-code 1"), "fail runner_failed");
    assert_eq!(gate("F- -F", "--exit-code 1"), "pass");
    let a_third_wrote_nothing = "--exit-code 1 --exit-code 2";
    assert_eq!(gate("F- -F", a_third_wrote_nothing), "fail runner_failed");
    project.report("again.xml", "F");
    assert_eq!(gate("F- -P", "--exit-code 1 --rerun again.xml"), "pass");
}

#[test]
fn a_suites_hooks_are_not_tests_that_ran() {
    let project = Project::new();
    let with = |spec: &str, flags: &str| {
        let cases = format!(
            "<testcase name='[BeforeSuite]'/><testcase name='[It] warms'>{spec}</testcase>"
        );
        project.write("r.xml", cases).gate(&format!("r.xml {flags}"))
    };
    assert_eq!(with("<skipped/>", ""), "fail no_tests");
    assert_eq!([with("", "--min-tests 1"), with("", "--min-tests 2")], ["pass", "fail min_tests"]);
}

#[test]
fn a_slowdown_fails_the_build_once_the_test_has_ten_passes() {
    let project = Project::new();
    let timed = |seconds: f64| format!("<testcase classname='m' name='t' time='{seconds}'/>");
    project.write("r.xml", timed(9.1));
    project.refuses("gate r.xml --max-slowdowns 0", "--max-slowdowns needs --history");
    let gate = "r.xml --history runs --max-slowdowns 0";
    for run in 1..=10 {
        assert_eq!(project.json(&format!("gate {gate}"))["checks"][1]["status"], "not_applied");
        project.write(&format!("runs/{run}.xml"), timed(0.8));
    }
    assert_eq!(project.gate(gate), "fail max_slowdowns");
    let slow = serde_json::json!([{"id": "m::t", "seconds": 9.1, "usual_seconds": 0.8}]);
    assert_eq!(project.json(&format!("gate {gate}"))["slowdowns"], slow);
    assert_eq!(project.gate("r.xml --history runs"), "pass");
}

#[test]
fn a_retry_is_a_new_flake_unless_the_test_has_flaked_before() {
    let project = Project::new();
    let gate =
        |letters| project.report("r.xml", letters).gate("r.xml --history runs --max-new-flaky 0");
    assert_eq!(gate("R"), "pass no_history");
    // Retried, failed once, stable, broken and fixed, and still broken.
    project.runs("PPPFP RFPFP PPPFP PPPPF PPPPF");
    assert_eq!(gate("RRPPP"), "pass");
    for letters in ["PPRPP", "PPPRP", "PPPPR", "PPPPPR"] {
        assert_eq!(gate(letters), "fail max_new_flaky", "{letters}");
    }
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t2'\nreason = 'known'");
    assert_eq!(gate("PPRPP"), "pass");
}

#[test]
fn a_pull_request_does_not_make_its_own_flake_a_known_one() {
    let mut project = Project::new();
    project.builds(1, "main", "P P P").builds(4, "topic>main", "R R R");
    let gate = "r.xml --record h --max-new-flaky 0";
    assert_eq!(project.build(7, "topic>main").gate(gate), "fail max_new_flaky");
    assert_eq!(project.build(8, "topic>main").gate(gate), "fail max_new_flaky always_retried");
}

#[test]
fn running_a_build_again_does_not_make_its_flake_a_known_one() {
    let mut project = Project::new();
    project.builds(1, "main", "P P P").report("r.xml", "R");
    let gate = "r.xml --record h --max-new-flaky 0";
    assert_eq!(project.build(4, "main").gate(gate), "fail max_new_flaky");
    assert_eq!(project.set("GITHUB_RUN_ATTEMPT=2").gate(gate), "fail max_new_flaky");
    assert_eq!(project.build(5, "main").gate(gate), "pass");
}

#[test]
fn a_flake_of_one_test_does_not_cover_another_with_its_title() {
    let project = Project::new();
    let twins = |first: &str, second: &str| {
        let cases = [first, second].map(|child| {
            format!("<testcase classname='cart adds' name='cart adds'>{child}</testcase>")
        });
        format!(
            "<testsuites name='jest tests'><testsuite name='cart' errors='0' failures='0' skipped='0' timestamp='2026-01-01T00:00:00' time='1' tests='2'>{}</testsuite></testsuites>",
            cases.concat()
        )
    };
    for (run, first) in ["", "<failure/>", "", "<failure/>", ""].into_iter().enumerate() {
        project.write(&format!("runs/{run}.xml"), twins(first, ""));
    }
    project.write("r.xml", twins("", "<flakyFailure/>"));
    assert_eq!(project.gate("r.xml --history runs --max-new-flaky 0"), "fail max_new_flaky");
    assert_eq!(
        project.json("health runs")["tests"][0]["next_step"],
        "mcp-qa explain 'cart adds::cart adds' runs"
    );
}

#[test]
fn a_slower_namesake_does_not_hide_a_slowdown() {
    let project = Project::new();
    let timed = |seconds: u32| {
        format!(
            "<testsuite><testcase name='t' file='a.py' time='{seconds}'/><testcase name='t' file='b.py' time='20'/></testsuite>"
        )
    };
    for run in 1..=10 {
        project.write(&format!("runs/{run}.xml"), timed(1));
    }
    let gate = "runs/11.xml --history runs --max-slowdowns 0";
    assert_eq!(project.write("runs/11.xml", timed(15)).gate(gate), "fail max_slowdowns");
    project.refuses(&format!("gate {gate} --last 9"), "Give a --last of 10 or more");
    let health = project.write("runs/12.xml", "<testsuite/>").json("health runs");
    assert_eq!(health["slowdowns"][0]["usual_seconds"], 1.0);
}

#[test]
fn a_folder_that_is_judged_is_still_the_history_of_this_build() {
    let mut project = Project::new();
    project.builds(1, "main", "PP PP PP").builds(4, "main", "R-").builds(4, "main", "-P");
    assert_eq!(
        project.gate("h --history h --max-new-flaky 0"),
        "fail max_new_flaky other_recordings"
    );
    assert_eq!(project.json("gate h --history h")["runs_analyzed"], 4);
}

#[test]
fn no_breakage_is_a_flake_however_it_is_cut_or_repeated() {
    for (runs, flags) in [("P F F F F F P", "--last 3"), ("F F F P F F F P", ""), ("F P P", "")] {
        let project = Project::new();
        project.runs(runs).report("r.xml", "R");
        let gate = format!("r.xml --history runs --max-new-flaky 0 {flags}");
        assert_eq!(project.gate(&gate), "fail max_new_flaky", "{runs}");
    }
}
