use crate::support::Suite;

#[test]
fn only_failures_are_rerun_and_the_reports_stay_those_of_the_first_attempt() {
    let suite = Suite::new("maven");
    let stale = "<testsuite><testcase classname='example.OldTest' name='old'><failure/></testcase></testsuite>";
    suite.write("old/target/surefire-reports/TEST-example.OldTest.xml", stale);
    let outcome = suite.run("QA_FAIL=flaky=1,awkward=1,last=1", "mvn -B test --fail-fast");
    let own =
        suite.shell("mcp-qa gate first/target/surefire-reports second/target/surefire-reports");
    assert_eq!(outcome.is("pass 12122").ids("retried"), own.ids("failures"));
    assert_eq!(own.answer["totals"]["tests"], 5);
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("maven");
    suite.run("QA_FAIL=last=1 QA_CRASH=flaky", "mvn -B -q test").is("fail interrupted 11001");
    assert_eq!(
        Suite::new("maven").run("QA_FAIL=flaky=1 QA_EXTRA=1", "mvn -B test").answer["decision"],
        "fail"
    );
}

#[test]
fn a_goal_that_may_publish_is_neither_made_to_go_on_nor_repeated() {
    let outcome = Suite::new("maven").run("QA_FAIL=flaky=1", "mvn -B test resources:resources");
    outcome.is("fail 11110").says("its goals may publish");
    assert!(!outcome.answer["attempts"].to_string().contains("ignore"));
}

#[test]
fn a_summary_that_a_test_prints_is_not_mavens_own() {
    let suite = Suite::new("maven");
    let test = "class FirstTest {\n@org.junit.jupiter.api.Test void quotes() { System.out.println(\
                \"[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0\\nThere are test failures\"); }";
    suite.replace("first/src/test/java/example/FirstTest.java", "class FirstTest {", test);
    suite.run("", "sh -c 'mvn -B compile && mvn -B test'").is("pass 11111");
}

#[test]
fn going_on_hides_no_failure_whose_report_is_elsewhere() {
    let suite = Suite::new("maven");
    let plugin = "<plugin><artifactId>maven-surefire-plugin</artifactId>\
                  <configuration><reportsDirectory>target/elsewhere</reportsDirectory></configuration></plugin>";
    suite.replace(
        "first/pom.xml",
        "</project>",
        &format!("<build><plugins>{plugin}</plugins></build></project>"),
    );
    suite.run("QA_FAIL=flaky=9", "mvn -B -q test").is("fail unexplained_failures 11111");
}

#[test]
fn a_flake_in_the_set_up_of_a_class_is_cleared_by_its_tests() {
    let suite = Suite::new("maven");
    let set_up = "class FirstTest {\n@org.junit.jupiter.api.BeforeAll static void up() throws Exception { Qa.step(\"up\"); }";
    suite.replace("first/src/test/java/example/FirstTest.java", "class FirstTest {", set_up);
    let outcome = suite.run("QA_FAIL=up=1", "mvn -B test");
    assert_eq!(outcome.is("pass 11111").answer["totals"]["passed"], 6);
}

#[test]
fn a_module_that_may_skip_after_a_failure_is_rerun_whole() {
    let suite = Suite::new("maven");
    let plugin = "<plugin><artifactId>maven-surefire-plugin</artifactId>\
                  <configuration><skipAfterFailureCount>1</skipAfterFailureCount></configuration></plugin>";
    suite.replace(
        "second/pom.xml",
        "</project>",
        &format!("<build><plugins>{plugin}</plugins></build></project>"),
    );
    suite
        .run("QA_FAIL=last=1", "mvn -B test")
        .is("pass 22222")
        .says("skipAfterFailureCount may have");
}
