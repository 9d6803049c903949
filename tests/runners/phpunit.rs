use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    let suite = Suite::new("phpunit");
    suite.reruns_only_failures("phpunit", "--stop-on-failure");
    suite
        .run("QA_FAIL=flaky=1", "sh -c 'php -d memory_limit=-1 /usr/bin/phpunit unit'")
        .is("pass 12110");
}

#[test]
fn the_users_report_stays_and_agrees() {
    let suite = Suite::new("phpunit");
    let logging = r#"<logging><junit outputFile="out/mine.xml"/></logging></phpunit>"#;
    suite
        .replace("phpunit.xml.dist", "</phpunit>", logging)
        .agrees_with_own_report("phpunit", "out/mine.xml");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("phpunit");
    assert_eq!(suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "phpunit").answer["decision"], "fail");
    suite.replace("phpunit.xml.dist", "<phpunit ", r#"<phpunit stopOnFailure="true" "#);
    suite.run("QA_FAIL=flaky=1", "phpunit").is("pass 22111");
    suite.replace("feature/ReceiptTest.php", "$this->step('last');", "exit(0);");
    suite.run("", "phpunit").is("fail no_tests missing_report 11110");
}

#[test]
fn a_risky_test_fails_only_where_it_fails_phpunit() {
    let suite = Suite::new("phpunit");
    suite.replace("feature/ReceiptTest.php", "$this->step('last');", "");
    suite.run("QA_FAIL=flaky=1", "phpunit").is("pass 12110");
    suite.run("QA_FAIL=flaky=1", "phpunit --fail-on-risky").is("fail runner_failed 22220");
}

#[test]
fn a_test_that_depends_on_another_is_rerun_with_it() {
    let suite = Suite::new("phpunit");
    suite.replace(
        "unit/BasketTest.php",
        "public function testFlaky()",
        "/** @depends testSteady */ public function testFlaky()",
    );
    suite.run("QA_FAIL=flaky=1", "phpunit").is("pass 22221");
}
