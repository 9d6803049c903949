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

#[test]
fn a_flake_hides_no_reporters_verdict() {
    let if_green = "onEnd({ status }) { if (status === 'passed') return { status: 'failed' }; }";
    for (members, wanted) in [
        (if_green, "fail runner_failed 22222"),
        ("onEnd = () => ({ status: 'failed' });", "fail runner_failed 22222"),
        ("onExit() { process.exit(1); }", "fail runner_failed 22222"),
        ("onEnd({ status }) { return { status }; }", "pass 12111"),
    ] {
        let suite = Suite::new("playwright");
        suite.write("judge.js", &format!("module.exports = class {{ {members} }};"));
        suite
            .replace("playwright.config.js", "\"list\"", "'./judge.js'")
            .run("QA_FAIL=flaky=1", PLAYWRIGHT)
            .is(wanted);
    }
}

#[test]
fn an_idle_reporter_changes_nothing_and_the_last_run_stays_failed() {
    let suite = Suite::new("playwright");
    suite
        .write("idle.mjs", "export default class {}")
        .write("idle.ts", "export default class { onEnd(): void {} }");
    suite.replace("playwright.config.js", "\"list\"", "[['./idle.mjs'], ['./idle.ts']]");
    let outcome =
        suite.shell(&format!("QA_FAIL=flaky=9 mcp-qa run --max-failures 1 -- {PLAYWRIGHT}"));
    assert_eq!(outcome.is("pass 11111").exit_codes(), [1]);
    assert!(suite.read("test-results/.last-run.json").contains(r#""status": "failed""#));
}

#[test]
fn the_tests_of_a_loop_are_rerun_together() {
    let rows =
        "for (const n of [1, 2, 3]) test(`row ${n}`, () => { step('row'); step('steady'); });";
    Suite::new("playwright")
        .append("tests/first.spec.js", rows)
        .reruns_shared_code_together(PLAYWRIGHT);
}

#[test]
fn a_shared_hook_is_not_cleared_by_its_last_test_alone() {
    let suite = Suite::new("playwright");
    let tests = "let rows = 0; test('leaks', () => { rows++; }); test('clean', () => {});\n\
                 test.afterAll('check', () => { if (rows) throw new Error('rows are left'); });";
    suite.append("tests/second.spec.js", tests).run("", PLAYWRIGHT).is("fail 33333");
}
