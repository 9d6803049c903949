use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    Suite::new("jest").reruns_only_failures("npx jest", "--bail");
}

#[test]
fn the_users_selection_and_reports_stay() {
    let suite = Suite::new("jest");
    let flags = "tests -t flaky --shard 1/1 --reporters default --reporters jest-junit --json --outputFile out/r.json";
    let outcome = suite.run("QA_FAIL=flaky=1", &format!("npx jest {flags}"));
    assert_eq!(outcome.is("pass 02100").ids("retried"), ["tests/first.test.js::suite flaky"]);
    assert_eq!(suite.shell("mcp-qa gate junit.xml").ids("failures").len(), 1);
    assert!(suite.read("out/r.json").contains(r#""numFailedTests":1"#));
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("jest");
    suite.run("QA_FAIL=flaky=1,last=1 QA_EXTRA=1", "npx jest").is("fail suite_error 11111");
    suite.run("QA_CRASH=flaky", "npx jest").is("fail no_tests missing_report 11000");
    let threshold = |lines| {
        format!(
            r#"npx jest --coverage --coverageThreshold '{{"global": {{"branches": {lines}}}}}'"#
        )
    };
    suite.run("QA_FAIL=flaky=1", &threshold(100)).is("fail suite_error 11111");
    suite.run("QA_FAIL=flaky=1", &threshold(10)).is("pass 12111");
    suite.write("tests/third.test.js", "require('no-such-module');");
    suite.run("QA_FAIL=flaky=1", "npx jest").is("fail suite_error 11111");
}

#[test]
fn a_test_of_the_same_title_in_another_file_clears_nothing() {
    let suite = Suite::new("jest");
    suite.append("tests/second.test.js", "describe('suite', () => test('flaky', () => {}));");
    suite.run("QA_FAIL=flaky=9,last=1", "npx jest").is("fail 13112");
}

#[test]
fn watch_mode_is_refused() {
    Suite::new("jest").run("", "npx jest --watch").is("error 00000").says("never end");
}

#[test]
fn json_on_standard_output_is_that_of_the_first_attempt() {
    let suite = Suite::new("jest");
    suite.run("QA_FAIL=flaky=1", "sh -c 'jest --json >out.json'").is("pass 12111");
    let printed: serde_json::Value = serde_json::from_str(&suite.read("out.json")).unwrap();
    assert_eq!(printed["numFailedTests"], 1);
}

#[test]
fn a_flake_hides_no_error_after_a_test() {
    let suite = Suite::new("jest");
    suite.write(
        "tests/a.test.js",
        "test('late', () => { globalThis.late = () => console.log('late'); });",
    );
    suite.replace(
        "jest.config.js",
        "maxWorkers: 1",
        "maxWorkers: 1, testEnvironment: './environment.js'",
    );
    let environment = "module.exports = class extends require('jest-environment-node').default { \
                       async teardown() { this.global.late?.(); await super.teardown(); } };";
    suite.write("environment.js", environment);
    suite.run("QA_FAIL=flaky=1", "npx jest").is("fail runner_failed 22222");
}

#[test]
fn a_flake_hides_no_verdict_of_a_reporter_a_processor_or_a_teardown() {
    let reporter = "module.exports = class { onRunComplete(_, all) { this.all = all; } \
                    getLastError() { if (this.all.numPassedTests > 1) return new Error('no'); } };";
    let processor = "module.exports = (all) => { if (all.numPassedTests > 1) all.success = false; return all; };";
    for (code, flag) in [
        (reporter, "--reporters"),
        (processor, "--testResultsProcessor"),
        ("module.exports = () => { process.exitCode = 1; };", "--globalTeardown"),
    ] {
        let suite = Suite::new("jest");
        suite.write("judge.js", code);
        suite
            .run("QA_FAIL=flaky=1", &format!("npx jest {flag}=./judge.js"))
            .is("fail runner_failed 22222");
    }
}

#[test]
fn a_reporter_without_an_error_changes_nothing() {
    let suite = Suite::new("jest");
    suite.write("judge.js", "module.exports = class { getLastError() {} };");
    let run = "QA_FAIL=flaky=9 mcp-qa run --max-failures 1 -- npx jest --reporters=./judge.js";
    assert_eq!(suite.shell(run).is("pass 11111").exit_codes(), [1]);
    suite.shell(&format!("{run} --skipFilter")).is("fail left_out 11111");
}

#[test]
fn the_users_filter_still_applies() {
    let suite = Suite::new("jest");
    let filter = "let part; module.exports = (files) => ({ filtered: files.filter((it) => it.includes(part)) }); \
                  module.exports.setup = () => { part = 'first.test'; };";
    suite.write("filter.js", filter);
    suite.run("QA_FAIL=flaky=1", "npx jest --filter ./filter.js").is("pass 12110");
    suite.replace(
        "jest.config.js",
        "maxWorkers: 1",
        "maxWorkers: 1, filter: '<rootDir>/filter.js'",
    );
    suite.run("QA_FAIL=flaky=1", "npx jest").is("pass 12110");
}

#[test]
fn the_rows_of_a_table_are_rerun_together() {
    let rows = "test.each([1, 2, 3])('row %d', () => { step('row'); step('steady'); });\n\
                test.each([1])('other %d', () => step('last'));";
    let suite = Suite::new("jest");
    suite
        .write("tests/second.test.js", "test('nothing', () => {});")
        .append("tests/first.test.js", rows);
    suite.reruns_shared_code_together("npx jest");
}

#[test]
fn a_whole_rerun_keeps_the_order_of_files() {
    let suite = Suite::new("jest");
    let large =
        format!("test('fills', () => {{ require('os').leak = 1; }}); // {}", "x".repeat(9000));
    suite.write("tests/a.test.js", &format!("{large}"));
    suite.write(
        "tests/b.test.js",
        &format!("test('is empty', () => {{ if (require('os').leak) throw new Error('leak'); }});"),
    );
    let outcome = suite.shell("mcp-qa run --reruns 1 -- npx jest -i");
    assert_eq!(outcome.is("fail 22222").answer["failures"][0]["finding"], "order_dependent");
}

#[test]
fn a_test_sees_only_the_users_arguments() {
    let suite = Suite::new("jest");
    suite.append(
        "tests/first.test.js",
        "test('words', () => expect(process.argv.slice(2)).toEqual(['-i']));",
    );
    suite.shell("mcp-qa run -- jest -i").is("pass 11111");
}
