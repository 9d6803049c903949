use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    Suite::new("ctest").reruns_only_failures("ctest", "--stop-on-failure");
}

#[test]
fn the_users_report_stays_and_agrees() {
    Suite::new("ctest").agrees_with_own_report("ctest --output-junit mine.xml", "mine.xml");
}

#[test]
fn a_rerun_keeps_to_the_users_selection() {
    Suite::new("ctest").run("QA_FAIL=steady_too=1", "ctest -R flaky").is("pass 01200");
    Suite::new("ctest").run("QA_FAIL=steady_too=1", "ctest -I 2,3").is("pass 01200");
    Suite::new("ctest")
        .run("QA_FAIL=steady_too=1", "ctest -I 1,1 -R flaky -U yes")
        .is("pass 11200");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("ctest");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "ctest").is("fail suite_error 11111");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "ctest -Q").is("fail runner_failed 22222");
}

#[test]
fn the_tests_that_need_a_failed_fixture_run() {
    let suite = Suite::new("ctest");
    let fixture = "set_tests_properties(flaky PROPERTIES FIXTURES_SETUP db)\n\
                   set_tests_properties(flaky_too PROPERTIES FIXTURES_REQUIRED db)\n";
    let outcome = suite.append("CTestTestfile.cmake", fixture).run("QA_FAIL=flaky=1", "ctest");
    assert_eq!(outcome.is("pass 22122").answer["totals"]["passed"], 5);
}

#[test]
fn a_failed_test_hides_none_that_could_not_start() {
    let suite = Suite::new("ctest");
    suite
        .append("CTestTestfile.cmake", "add_test(release_only NOT_AVAILABLE)\n")
        .quarantine("*flaky");
    suite.run("QA_FAIL=flaky=9", "ctest").is("fail not_run 11111");
}

#[test]
fn a_preset_that_stops_at_a_failure_is_rerun_whole() {
    let suite = Suite::new("ctest");
    let presets = r#"{"version":4,"configurePresets":[{"name":"ci","binaryDir":"."}],
        "testPresets":[{"name":"ci","configurePreset":"ci","execution":{"stopOnFailure":true}}]}"#;
    suite
        .write("more.json", presets)
        .write("CMakePresets.json", r#"{"version":4,"include":["more.json"]}"#);
    suite.run("QA_FAIL=flaky=1", "ctest --preset ci").is("pass 22111");
}
