use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    let suite = Suite::new("mocha");
    suite.reruns_only_failures("npx mocha", "--bail");
    suite.run("QA_FAIL=flaky=1", "npx mocha --parallel --jobs 2 --no-sort").is("pass 12111");
    let outcome = suite.shell("QA_FAIL=flaky=1 mcp-qa run -- npx mocha --retries 1");
    assert_eq!(outcome.is("pass 12111").ids("retried"), ["basket when full::flaky"]);
}

#[test]
fn the_users_report_stays_and_agrees() {
    // Only the tests agree: mocha's report repeats each message ahead of its trace, which gives it another cause.
    Suite::new("mocha")
        .has_tests_of_own_report("npx mocha -R xunit -O output=mine.xml", "mine.xml");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("mocha");
    assert_eq!(suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "npx mocha").answer["decision"], "fail");
    suite.append("specs/receipt.mjs", "describe('end', () => it('exits', () => process.exit(0)));");
    suite.run("", "npx mocha").is("fail no_tests interrupted missing_report 11111");
}

#[test]
fn the_tests_behind_a_failed_hook_run() {
    let suite = Suite::new("mocha");
    let tests = "describe('db', () => { before(() => step('up')); it('a', () => {}); it('b', () => step('b')); });";
    suite.append("specs/receipt.mjs", tests).run("QA_FAIL=up=1", "npx mocha").is("pass 22222");
    assert_eq!(
        suite.run("QA_FAIL=up=1,b=9", "npx mocha").is("fail 22222").ids("failures"),
        ["db::b"]
    );
}

#[test]
fn the_tests_of_a_loop_are_rerun_together() {
    let rows = "describe('rows', () => { for (const n of [1, 2, 3]) it(`row ${n}`, () => { step('row'); step('steady'); }); });";
    Suite::new("mocha").append("specs/basket.mjs", rows).reruns_shared_code_together("npx mocha");
}

#[test]
fn a_suite_that_bails_by_itself_hides_no_test() {
    let suite = Suite::new("mocha");
    let tests = "describe('db', function () { this.bail(true); it('a', () => step('a')); it('b', () => { throw new Error('no'); }); });";
    suite.append("specs/receipt.mjs", tests);
    for flags in ["", "--parallel --jobs 2 --no-sort"] {
        assert_eq!(
            suite.run("QA_FAIL=a=1", &format!("npx mocha {flags}")).ids("failures"),
            ["db::b"]
        );
    }
}
