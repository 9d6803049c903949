use crate::support::Suite;

const DENO: &str = "deno test -A";

#[test]
fn only_failures_are_rerun() {
    Suite::new("deno").reruns_only_failures(DENO, "--fail-fast");
}

#[test]
fn the_users_report_stays_and_agrees() {
    Suite::new("deno").agrees_with_own_report(&format!("{DENO} --junit-path mine.xml"), "mine.xml");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("deno");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", DENO).is("fail suite_error 11111");
    suite.replace("tests/first_test.js", r#"Deno.test("flaky","#, r#"Deno.test.only("flaky","#);
    suite.run("QA_FAIL=flaky=1", DENO).is("fail runner_failed 02002");
}

#[test]
fn a_step_is_rerun_with_its_test() {
    let test = "Deno.test('steps', async (t) => { await t.step('a', () => step('a')); await t.step('b', () => step('steady')); });";
    Suite::new("deno")
        .append("tests/first_test.js", test)
        .run("QA_FAIL=a=1", DENO)
        .is("pass 31111");
}
