use std::path::Path;

use crate::support::Suite;

const NEXTEST: &str = "cargo nextest run";

#[test]
fn only_failures_are_rerun() {
    Suite::new("nextest").reruns_only_failures(&format!("{NEXTEST} -E 'all()'"), "--max-fail 1");
}

#[test]
fn the_users_report_stays_and_agrees() {
    let suite = Suite::new("nextest");
    suite.append(".config/nextest.toml", "[profile.ci.junit]\npath = 'mine.xml'\n");
    suite.agrees_with_own_report(
        "cargo --offline nextest --profile ci run",
        "target/nextest/ci/mine.xml",
    );
}

#[test]
fn an_old_report_does_not_stand_in_for_a_build_that_fails() {
    let suite = Suite::new("nextest");
    suite.append(".config/nextest.toml", "[profile.default.junit]\npath = 'mine.xml'\n");
    suite.run("", NEXTEST).is("pass 11111");
    suite.run("QA_EXTRA=1", NEXTEST).is("fail no_tests missing_report 00000");
}

#[test]
fn a_test_that_hangs_does_not_outlive_the_time_out() {
    let suite = Suite::new("nextest");
    let script = "trap '' TERM; echo $$ > pid; while sleep 1; do :; done";
    let test = format!(
        "#[test]\nfn hangs() {{ std::process::Command::new(\"sh\").args([\"-c\", \"{script}\"]).status().unwrap(); }}"
    );
    suite.write("tests/hangs.rs", &test).shell(&format!("{NEXTEST} --no-run"));
    let outcome = suite.shell(&format!("mcp-qa run --timeout 20 -- {NEXTEST} hangs"));
    assert!(
        outcome.answer["reasons"].to_string().contains("after the time-out of 20 s"),
        "{}",
        outcome.answer
    );
    let status = Path::new("/proc").join(suite.read("pid").trim()).join("status");
    assert!(std::fs::read_to_string(status).ok().is_none_or(|status| status.contains("zombie")));
}
