use crate::support::Suite;

#[test]
fn only_failures_are_rerun_and_no_report_is_left() {
    let suite = Suite::new("dotnet");
    let outcome = suite.run("QA_FAIL=flaky=1,awkward=2", "dotnet test");
    assert_eq!(outcome.is("pass 12131").ids("retried")[1], "Example.First::Flaky");
    assert!(!suite.path("TestResults").exists());

    let outcome =
        suite.run("QA_FAIL=flaky=1", "dotnet test --no-build --logger trx;LogFileName=mine.trx");
    let own = suite.shell("mcp-qa gate TestResults/mine.trx");
    assert_eq!(outcome.is("pass 12111").ids("retried"), own.ids("failures"));

    for plan in ["QA_FAIL=flaky=1 QA_EXTRA=1", "QA_FAIL=steady=1 QA_CRASH=flaky"] {
        assert_eq!(suite.run(plan, "dotnet test --no-build").answer["decision"], "fail", "{plan}");
    }
}
