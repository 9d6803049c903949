use crate::support::Suite;

const VITEST: &str = "npx vitest run";

fn configured(options: &str) -> Suite {
    let suite = Suite::new("vitest");
    suite.replace("vitest.config.js", "fileParallelism:", &format!("{options}, fileParallelism:"));
    suite
}

#[test]
fn only_failures_are_rerun() {
    Suite::new("vitest").reruns_only_failures("npx vitest", "--bail=1");
}

#[test]
fn configured_reporters_stay_and_agree() {
    let suite = configured("reporters: ['verbose', ['junit', { outputFile: 'mine.xml' }]]");
    suite.agrees_with_own_report("npm test", "mine.xml");
}

#[test]
fn reporters_on_the_command_line_do_too() {
    let command = format!("{VITEST} --reporter=junit --outputFile=mine.xml --shard=1/1");
    Suite::new("vitest").agrees_with_own_report(&command, "mine.xml");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("vitest");
    suite
        .run("QA_FAIL=flaky=1 QA_EXTRA=1", VITEST)
        .is("fail suite_error 11111")
        .says("planned failure");
    assert_eq!(suite.run("QA_CRASH=flaky", VITEST).answer["decision"], "fail");
    suite.write("tests/third.test.js", "import 'no-such-module';");
    suite.run("QA_FAIL=flaky=1", VITEST).is("fail suite_error 11111");
}

#[test]
fn a_coverage_threshold_is_checked_in_spite_of_a_flake() {
    let with_threshold = |lines| {
        configured(&format!(
            "coverage: {{ include: ['qa.js'], thresholds: {{ branches: {lines} }} }}"
        ))
    };
    with_threshold(100)
        .run("QA_FAIL=flaky=1", &format!("{VITEST} --coverage"))
        .is("fail suite_error 11111");
    let suite = with_threshold(10);
    suite
        .replace("package.json", "vitest run", "vitest run --coverage")
        .run("QA_FAIL=flaky=1", "npm test")
        .is("pass 12111");
    suite.run("QA_FAIL=flaky=1", &format!("{VITEST} --coverage")).is("pass 12111");
    assert!(suite.read("coverage/clover.xml").contains("qa.js"));
}

#[test]
fn a_rerun_adds_no_report_of_its_own() {
    let suite = Suite::new("vitest");
    suite.run("QA_FAIL=flaky=1", &format!("{VITEST} --shard=1/1 --reporter=blob")).is("pass 12111");
    assert_eq!(suite.path(".vitest-reports").read_dir().unwrap().count(), 1);
}
