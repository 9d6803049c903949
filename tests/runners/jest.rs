use crate::support::Suite;

fn with_scripts(scripts: &str) -> Suite {
    let suite = Suite::new("jest");
    suite.write("package.json", &format!(r#"{{"name": "suite", "scripts": {{{scripts}}}}}"#));
    suite
}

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
fn a_script_is_driven_as_far_as_it_can_be() {
    let flake = "QA_FAIL=flaky=1";
    with_scripts(r#""test": "true && A=1 jest --coverage --bail""#)
        .run(flake, "npm test")
        .is("pass 12111");
    with_scripts(r#""test": "npm run unit", "unit": "jest""#)
        .run(flake, "npm test")
        .is("pass 12111");
    with_scripts(r#""unit": "jest -t flaky""#).run(flake, "npm run unit").is("pass 02200");
    with_scripts(r#""test": "jest", "posttest": "false""#)
        .run(flake, "npm test")
        .is("fail runner_failed 22222");
    with_scripts(r#""test": "jest && false""#)
        .run(flake, "npm test")
        .is("error 00000")
        .says("--report");
    with_scripts(r#""test": "jest --watch""#)
        .run(flake, "npm test")
        .is("error 00000")
        .says("never end");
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
