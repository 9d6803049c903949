use crate::support::Suite;

const VITEST: &str = "npx vitest run";
const NEWEST: &str = "vitest-5";

/// The suite on vitest 3, 4 and 5, with these options in its config.
fn each_version(options: &str) -> impl Iterator<Item = Suite> {
    [".", "vitest-4", NEWEST].into_iter().map(move |packages| configured(packages, options))
}

fn configured(packages: &str, options: &str) -> Suite {
    println!("With the packages in {packages}");
    let suite = Suite::with_packages("vitest", packages);
    suite.replace("vitest.config.js", "fileParallelism:", &format!("{options} fileParallelism:"));
    suite
}

#[test]
fn only_failures_are_rerun() {
    for suite in each_version("") {
        suite.reruns_only_failures("npx vitest", "--bail=1");
    }
}

#[test]
fn configured_reporters_stay_and_agree() {
    for suite in each_version("reporters: ['verbose', ['junit', { outputFile: 'mine.xml' }]],") {
        suite.agrees_with_own_report("npm test", "mine.xml");
    }
}

#[test]
fn a_reporter_object_is_started_once_beside_projects() {
    let options = "reporters: [{ onInit() { console.error('mine has started') } }], \
                   projects: [{ extends: true, test: { name: 'unit' } }],";
    for suite in each_version(options) {
        let outcome = suite.run("QA_FAIL=flaky=1", &format!("{VITEST} --project=unit"));
        assert_eq!(outcome.is("pass 12111").console.matches("mine has started").count(), 1);
    }
}

#[test]
fn reporters_on_the_command_line_do_too() {
    let command = format!("{VITEST} --reporter=junit --outputFile=mine.xml --shard=1/1");
    for suite in each_version("") {
        suite.agrees_with_own_report(&command, "mine.xml");
    }
}

#[test]
fn a_report_in_its_default_place_is_that_of_the_first_attempt() {
    let command = format!("{VITEST} --reporter=junit --reporter=default");
    configured(NEWEST, "").agrees_with_own_report(&command, ".vitest/junit/output.xml");
}

#[test]
fn a_flake_hides_nothing() {
    for suite in each_version("") {
        suite
            .run("QA_FAIL=flaky=1 QA_EXTRA=1", VITEST)
            .is("fail suite_error 11111")
            .says("planned failure");
        assert_eq!(suite.run("QA_CRASH=flaky", VITEST).answer["decision"], "fail");
        suite.write("tests/third.test.js", "import 'no-such-module';");
        suite.run("QA_FAIL=flaky=1", VITEST).is("fail suite_error 11111");
    }
}

#[test]
fn a_flake_hides_no_failed_teardown() {
    for suite in each_version("globalSetup: 'setup.js',") {
        suite.write("setup.js", "export function teardown() { process.exitCode = 1; }");
        suite.run("QA_FAIL=flaky=1", VITEST).is("fail suite_error 11111");
    }
}

#[test]
fn a_coverage_threshold_is_checked_in_spite_of_a_flake() {
    let threshold =
        |share| format!("coverage: {{ include: ['qa.js'], thresholds: {{ branches: {share} }} }},");
    for suite in each_version(&threshold(100)) {
        suite.run("QA_FAIL=flaky=1", &format!("{VITEST} --coverage")).is("fail suite_error 11111");
    }
    for suite in each_version(&threshold(10)) {
        suite
            .replace("package.json", "vitest run", "vitest run --coverage")
            .run("QA_FAIL=flaky=1", "npm test")
            .is("pass 12111");
        suite.run("QA_FAIL=flaky=1", &format!("{VITEST} --coverage")).is("pass 12111");
        assert!(suite.read("coverage/clover.xml").contains("qa.js"));
    }
}

#[test]
fn a_rerun_adds_no_report_of_its_own() {
    let folders = [".vitest-reports", ".vitest-reports", ".vitest/blob"];
    for (suite, folder) in each_version("").zip(folders) {
        let command = format!("{VITEST} --shard=1/1 --reporter=blob");
        suite.run("QA_FAIL=flaky=1", &command).is("pass 12111");
        assert_eq!(suite.path(folder).read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_flake_hides_no_exit_code_that_is_set_early() {
    for options in [
        "reporters: [{ onTestModuleStart() { process.exitCode = 1; } }],",
        "reporters: [{ onTestRunEnd() { process.exitCode = 1; } }],",
    ] {
        for packages in [".", NEWEST] {
            configured(packages, options)
                .run("QA_FAIL=flaky=1", VITEST)
                .is("fail runner_failed 22222");
        }
    }
}

#[test]
fn the_rows_of_a_table_are_rerun_together() {
    let rows = "test.each([1, 2, 3])('row %d', () => { step('row'); step('steady'); });";
    for suite in each_version("") {
        suite.append("tests/first.test.js", rows).reruns_shared_code_together(VITEST);
    }
}

#[test]
fn a_whole_rerun_keeps_the_order_of_files() {
    for suite in each_version("") {
        let large =
            format!("test('fills', () => {{ globalThis.leak = 1; }}); // {}", "x".repeat(9000));
        suite.write("tests/a.test.js", &format!("import {{ test }} from 'vitest'; {large}"));
        suite.write("tests/b.test.js", &format!("import {{ test }} from 'vitest'; test('is empty', () => {{ if (globalThis.leak) throw new Error('leak'); }});"));
        let outcome = suite
            .shell("mcp-qa run --reruns 1 -- npx vitest run --no-isolate --no-file-parallelism");
        assert_eq!(outcome.is("fail 22222").answer["failures"][0]["finding"], "order_dependent");
    }
}
