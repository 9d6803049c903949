//! What cannot be judged is exit code 2, with the file, the cause and the next step.

use crate::support::Project;

#[test]
fn an_unreadable_report_is_explained() {
    let project = Project::new();
    project.write("empty.xml", "").write("log.xml", "3 passed").write("cov.xml", "<coverage/>");
    project
        .write("cut.xml", Project::samples().read("malformed.xml"))
        .write("robot.xml", "<robot/>");
    let messages = ["empty.xml", "log.xml", "cut.xml", "cov.xml", "robot.xml"].map(|file| {
        let assert = project.run(&format!("gate {file}")).code(2).stdout("");
        String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn one_unreadable_report_among_good_ones_stops_the_gate() {
    let project = Project::new();
    project.report("r/a.xml", "P").write("r/b.xml", "<testsuite>");
    project.refuses("gate r", "b.xml: line 1");
    project.refuses("parse r", "b.xml: line 1");
}

#[test]
fn a_path_must_match_unless_nothing_needed_testing() {
    let project = Project::new();
    project.report("a.xml", "P");
    project.refuses("gate a.xml b.xml", "b.xml: no such file");
    project.refuses("flaky runs/*.xml", "no report matches");
    project.refuses("gate b.xml --allow no_tests", "no such file");
    project.refuses("gate b.xml --allow no_tests --exit-code 1", "no such file");
    assert_eq!(project.gate("b.xml --allow no_tests --exit-code 0"), "pass no_tests");
}

#[test]
fn bad_flags_are_named() {
    for (flags, wanted) in [
        ("--max-flaky-rate 5", "a rate runs from 0 to 1"),
        ("--min-pass-rate NaN", "a rate runs from 0 to 1"),
        ("--last 0", "1 or more"),
        ("--allow everything", "invalid value 'everything'"),
        ("--runs --one-run", "contradict each other"),
        ("--runs --history runs", "contradicts --runs"),
        ("--allow repaired --deny repaired", "contradict each other"),
        ("--excuse none,flaky", "contradict each other"),
        ("--excuse flaky", "needs --history"),
        ("--excuse preexisting", "needs --baseline"),
        ("--max-missing 0", "needs --baseline"),
        ("--baseline empty_suite.xml", "no test was executed in the baseline"),
    ] {
        Project::samples().refuses(&format!("gate green.xml {flags}"), wanted);
    }
}

#[test]
fn explain_needs_one_test() {
    let samples = Project::samples();
    samples.refuses("explain test_cart runs", "tests.test_cart::test_two_coupons");
    samples.refuses("explain no_such_test runs", "no_such_test");
}
