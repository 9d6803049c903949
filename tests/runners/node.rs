use crate::support::Suite;

const NODE: &str = "node --test --test-concurrency=1";

/// On Node 20, and on the newest.
fn each_version() -> [Suite; 2] {
    [".", "newest"].map(|folder| Suite::with_packages("node", folder))
}

#[test]
fn only_failures_are_rerun() {
    for suite in each_version() {
        suite.reruns_only_failures(NODE, "");
    }
}

#[test]
fn the_users_report_stays_and_agrees() {
    let command = format!("{NODE} --test-reporter junit --test-reporter-destination mine.xml");
    for suite in each_version() {
        let outcome = suite.run("QA_FAIL=flaky=1", &command);
        assert_eq!(
            outcome.is("pass 12111").ids("retried"),
            suite.shell("mcp-qa gate mine.xml").ids("failures")
        );
    }
    Suite::new("node")
        .run("QA_FAIL=flaky=1", &format!("{NODE} --test-reporter=dot"))
        .is("pass 12111");
}

#[test]
fn a_flake_hides_nothing() {
    for suite in each_version() {
        suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", NODE).is("fail suite_error 11111");
        suite.write("exits.test.mjs", "import test from 'node:test'; test('a', () => process.exit(0)); test('b', () => { throw 1; });");
        suite.run("", NODE).is("fail suite_error 11111");
        suite.write("exits.test.mjs", "import 'no-such-module';").run("", NODE).is("fail 33333");
    }
}

#[test]
fn a_subtest_is_rerun_with_its_parent_and_a_plain_script_is_a_test() {
    for suite in each_version() {
        let tests = "test('parent', async (t) => { await t.test('a', () => step('a')); await t.test('b', () => step('steady')); step('own'); });";
        suite.append("basket/basket.test.mjs", tests).write("plain.test.mjs", "process.exit(0);");
        assert_eq!(suite.run("QA_FAIL=a=1", NODE).is("pass 31111").ids("retried"), ["parent::a"]);
        assert_eq!(suite.run("QA_FAIL=own=1", NODE).is("pass 31111").ids("retried"), ["parent"]);
    }
}

#[test]
fn a_failed_test_hides_no_early_end_of_its_file() {
    for suite in each_version() {
        suite.quarantine("known");
        for (end, flag) in [
            ("process.exit(1)", ""),
            ("process.kill(process.pid, 9)", ""),
            ("process.exit(0)", "--test-force-exit"),
            ("setTimeout(() => { throw 1; }, 50)", ""),
        ] {
            let tests = format!(
                "const test = require('node:test'); test('known', () => {{ throw 1; }});\n\
                 test('ends', async () => {{ await new Promise((go) => setTimeout(go, 200)); {end}; }}); test('after', () => {{}});"
            );
            let outcome = suite
                .write("a.test.js", &tests)
                .shell(&format!("mcp-qa run -- node --test {flag} a.test.js"));
            assert_eq!(outcome.answer["decision"], "fail", "{end}: {}", outcome.console);
        }
        suite.run("", "node --test --test-name-pattern=none").is("fail no_tests 00000");
    }
}

#[test]
fn what_is_green_or_only_flaky_passes() {
    for suite in each_version() {
        suite.write(
            "helper.mjs",
            "import test from 'node:test'; export const check = (name, work) => test(name, work);",
        );
        let tests = "import { check } from '../helper.mjs'; check('helped', () => step('helped'));\n\
                     after(() => { setTimeout(() => process.exit(0), 300); });";
        suite.append("receipt/receipt.test.mjs", tests);
        let outcome =
            suite.run("QA_FAIL=helped=1", &format!("{NODE} --experimental-test-coverage"));
        assert!(!outcome.is("pass 11111").says("step.mjs").console.contains("exits.cjs"));
    }
}

#[test]
fn a_forced_exit_loses_no_result() {
    for suite in each_version() {
        let command = format!("{NODE} --test-force-exit");
        suite.run("QA_FAIL=flaky=1", &command).is("pass 12111");
        assert_eq!(suite.run("QA_FAIL=last=9", &command).ids("failures").len(), 1);
    }
}
