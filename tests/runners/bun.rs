use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    Suite::new("bun").reruns_only_failures("bun test", "--bail");
}

#[test]
fn the_users_report_stays_and_has_the_same_ids() {
    let suite = Suite::new("bun");
    let outcome = suite
        .run("QA_FAIL=flaky=1,last=1", "bun test --reporter=junit --reporter-outfile=mine.xml");
    assert_eq!(
        outcome.is("pass 12112").ids("retried"),
        suite.shell("mcp-qa gate mine.xml").ids("failures")
    );
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("bun");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "bun test").is("fail suite_error 11111");
    suite
        .write("tests/a.test.js", "import 'no-such-module';")
        .run("QA_FAIL=flaky=1", "bun test")
        .is("fail suite_error 11111");
    suite.write("tests/a.test.js", "test('exits', () => process.exit(0));");
    suite.run("", "bun test a.test").is("fail no_tests missing_report 00000");
    suite.run("", "bun test --pass-with-no-tests none").is("pass 00000");
}

#[test]
fn the_rows_of_a_table_are_rerun_together() {
    let rows = "test.each([1, 2, 3])('row %d', () => { step('row'); step('steady'); });";
    Suite::new("bun").append("tests/first.test.js", rows).reruns_shared_code_together("bun test");
}
