use crate::support::Suite;

/// Its daemon saves most of each start's time, and ends soon after the last.
pub const GRADLE: &str = "gradle --offline -Dorg.gradle.daemon.idletimeout=20000";

/// The tests are those of Maven's suite.
pub fn suite(programs: &str) -> Suite {
    let suite = Suite::with_packages("maven", programs);
    suite.add("gradle", "");
    suite
}

#[test]
fn only_failures_are_rerun_and_a_later_task_runs_once_they_pass() {
    let suite = suite(".");
    let rows = "class FirstTest {\n@ParameterizedTest(name = \"{0}\") @ValueSource(ints = 1) void one(int n) throws Exception { Qa.step(\"one\"); }\n\
                @ParameterizedTest(name = \"{0}\") @ValueSource(ints = 1) void two(int n) {}";
    suite.replace("first/src/test/java/example/FirstTest.java", "class FirstTest {", rows);
    let deploy = "def log = file('deploys')\ntasks.register('deploy') { mustRunAfter ':first:test'; doLast { log << 'x' } }\n";
    suite
        .append("build.gradle", deploy)
        .append("build.gradle", "subprojects { test.ignoreFailures = true }\n");
    let finalizer = "def finals = file('finals')\ntasks.register('last') { doLast { finals << 'x' } }\nproject(':first').test.finalizedBy ':last', tasks.named('help')\n";
    suite.append("build.gradle", finalizer);
    let command = format!("{GRADLE} --configuration-cache test --fail-fast deploy");

    let outcome = suite.shell(&format!(
        "QA_FAIL=one=9,flaky=1 mcp-qa run --reruns 1 --confirm never -- {command}"
    ));
    assert_eq!(outcome.is("fail 12111").ids("failures"), ["example.FirstTest::one(int)[1]"]);
    assert!(!suite.path("deploys").exists());

    // The second module is up to date, and still counts.
    let outcome = suite.shell(&format!("QA_FAIL=flaky=1 mcp-qa run --reruns 1 -- {command}"));
    assert_eq!(outcome.is("pass 23221").answer["totals"]["tests"], 7);
    assert_eq!([suite.read("deploys"), suite.read("finals")], ["x", "xx"]);
    suite.run("", &format!("{GRADLE} :second:test")).is("pass 00001");
    let outcome = suite.run("", &format!("{GRADLE} :second:test"));
    assert_eq!(outcome.is("pass 00000").answer["problems"], serde_json::json!([]));

    let outcome = suite.run("QA_FAIL=last=1 QA_CRASH=flaky", &format!("{GRADLE} test --rerun"));
    assert_eq!(outcome.answer["decision"], "fail", "{}", outcome.console);
    suite.replace(
        "first/src/test/java/example/FirstTest.java",
        r#"Qa.step("flaky");"#,
        "System.exit(0);",
    );
    suite.run("", &format!("{GRADLE} :first:test")).is("fail suite_error 10000");
}
