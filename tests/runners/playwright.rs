use crate::support::Suite;

const PLAYWRIGHT: &str = "npx playwright test";

#[test]
fn only_failures_are_rerun() {
    Suite::new("playwright").reruns_only_failures(PLAYWRIGHT, "-x");
}

#[test]
fn the_users_report_stays_and_agrees() {
    let suite = Suite::new("playwright");
    let options =
        "projects: [{ name: 'webkit' }], reporter: [['junit', { outputFile: 'mine.xml' }]]";
    suite.replace("playwright.config.js", "reporter: \"list\"", options);
    suite.agrees_with_own_report(&format!("{PLAYWRIGHT} --shard 1/1"), "mine.xml");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("playwright");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", PLAYWRIGHT).is("fail suite_error 11111");
    let strict = format!("{PLAYWRIGHT} --retries 1 --fail-on-flaky-tests");
    suite.run("QA_FAIL=flaky=1,last=2", &strict).is("fail suite_error 12112");
}

#[test]
fn the_rest_of_a_serial_group_runs() {
    let suite = Suite::new("playwright");
    suite.replace("tests/first.spec.js", "test.describe(", "test.describe.serial(");
    suite.run("QA_FAIL=flaky=1", PLAYWRIGHT).is("pass 22112").says("2 tests never ran");
    suite.run("QA_FAIL=awkward=1", PLAYWRIGHT).is("pass 22221");
    suite
        .quarantine("*flaky")
        .shell(&format!("QA_FAIL=flaky=9 mcp-qa run -- {PLAYWRIGHT}"))
        .is("fail left_out 11001");
}
