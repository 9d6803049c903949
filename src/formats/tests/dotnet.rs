//! TRX, NUnit and xUnit.net: their ids, and the ways in which a red run looks green.

use super::read;

fn trx(results: &str, summary: &str) -> String {
    let definition = "<UnitTest id='1'><TestMethod className='A.B(1,2), A, Version=1'/></UnitTest>";
    let xml = format!(
        "<TestRun><Results>{results}</Results><TestDefinitions>{definition}</TestDefinitions>{summary}</TestRun>"
    );
    read(xml).outline()
}

fn summary(outcome: &str, error: &str) -> String {
    let info =
        format!("<RunInfos><RunInfo outcome='Error'><Text>{error}</Text></RunInfo></RunInfos>");
    format!("<ResultSummary outcome='{outcome}'>{info}</ResultSummary>")
}

const COMPLETED: &str = "<ResultSummary outcome='Completed'/>";
const PASSED: &str = "<UnitTestResult testName='p' outcome='Passed'/>";
const FAILED: &str = "<UnitTestResult testName='f' outcome='Failed'/>";

#[test]
fn a_trx_run_that_did_not_complete_is_red_whatever_its_results() {
    assert_eq!(trx(PASSED, COMPLETED), "P p");
    assert_eq!(trx(PASSED, ""), "P p, interrupted");
    assert_eq!(trx(PASSED, &summary("Aborted", "")), "P p, interrupted");
    assert_eq!(trx(PASSED, &summary("Failed", "no adapter")), "P p, suite_error");
    let counted = "<ResultSummary outcome='Completed'><Counters timeout='1'/></ResultSummary>";
    assert_eq!(trx(PASSED, counted), "P p, unexplained_failures");
}

#[test]
fn a_failed_trx_result_hides_no_crash() {
    assert_eq!(trx(FAILED, &summary("Failed", "[xUnit.net 00:00:01] f [FAIL]")), "F f");
    assert_eq!(
        trx(FAILED, &summary("Failed", "The active test run was aborted.")),
        "F f, interrupted"
    );
    assert_eq!(
        trx(FAILED, &summary("Failed", "Der Testlauf wurde abgebrochen.")),
        "F f, suite_error"
    );
}

#[test]
fn trx_counts_the_rows_of_a_test_and_an_unknown_outcome_is_an_error() {
    let row = "<UnitTestResult testId='1' testName='t' dataRowInfo='0' outcome='Passed'/>";
    let parent = |outcome| {
        format!(
            "<UnitTestResult outcome='{outcome}'><InnerResults>{row}</InnerResults></UnitTestResult>"
        )
    };
    assert_eq!(trx(&parent("Passed"), COMPLETED), "P A.B(1,2)::t (0)");
    assert_eq!(trx(&parent("Failed"), COMPLETED), "P A.B(1,2)::t (0), suite_error");
    assert_eq!(
        trx("<WebTestResult testName='a'/><X testName='b' outcome='Odd'/>", COMPLETED),
        "F a, F b"
    );
}

#[test]
fn trx_has_times() {
    let times = "<Times start='2026-03-02T13:00:00+01:00' finish='2026-03-02T12:00:07Z'/>";
    let result = "<Results><UnitTestResult duration='1.01:01:01,5'/></Results>";
    let report = read(format!("<TestRun>{times}{result}</TestRun>")).report;
    assert_eq!((report.seconds, report.cases[0].seconds()), (Some(7.0), Some(90_061.5)));
    assert_eq!(report.started, "2026-03-02T12:00:00Z".parse().ok());
}

#[test]
fn an_nunit_suite_that_fails_by_itself_is_red() {
    let run = |suite: &str, result: &str| {
        let case = format!("<test-case name='b(1.5)' fullname='A.b(1.5)' result='{result}'/>");
        read(format!(
            "<test-run result='Failed'><test-suite {suite}>{case}</test-suite></test-run>"
        ))
        .outline()
    };
    assert_eq!(run("result='Failed' site='Child'", "Failed"), "F A::b(1.5)");
    assert_eq!(run("result='Failed'", "Passed"), "P A::b(1.5), suite_error");
    assert_eq!(run("result='Failed' site='TearDown'", "Failed"), "F A::b(1.5), suite_error");
    assert_eq!(run("result='Failed' label='Cancelled'", "Failed"), "F A::b(1.5), interrupted");
    assert_eq!(run("result='Passed'", "Odd"), "F A::b(1.5)");
}

#[test]
fn nunit_2_splits_a_name_outside_its_arguments() {
    let case = "<test-case name='A.B(1.5).c(\"d.e)\",2.5)' executed='False' result='NotRunnable'/>";
    let read =
        read(format!("<test-results date='2026-03-02' time='12:00:00'>{case}</test-results>"));
    assert_eq!(read.outline(), "F A.B(1.5)::c(\"d.e)\",2.5)");
    assert_eq!(read.report.started, "2026-03-02T12:00:00Z".parse().ok());
}

#[test]
fn xunit_is_red_for_errors_outside_its_tests() {
    let run = |header: &str, errors: &str| {
        let test = "<collection><test name='A.b(n: 1)' type='A' result='Pass'/></collection>";
        read(format!(
            "<assemblies><assembly {header}><errors>{errors}</errors>{test}</assembly></assemblies>"
        ))
    };
    assert_eq!(run("failed='0'", "").outline(), "P A::b(n: 1)");
    assert_eq!(run("errors='1'", "").outline(), "P A::b(n: 1), unexplained_failures");
    let error = "<error type='test-class-cleanup' name='A'><failure><message>locked</message></failure></error>";
    let problems = run("errors='1'", error).report.problems;
    assert_eq!(problems[0].message, "A (test-class-cleanup) failed outside any test: locked");
}

#[test]
fn a_trx_test_that_cannot_run_is_red_but_an_explicit_one_is_not() {
    let result = |inside| {
        format!("<UnitTestResult testName='t' outcome='NotRunnable'>{inside}</UnitTestResult>")
    };
    let error =
        "<Output><ErrorInfo><Message>UTA007: wrong signature</Message></ErrorInfo></Output>";
    assert_eq!(trx(&result(error), COMPLETED), "S t, not_run");
    assert_eq!(trx(&result(""), COMPLETED), "S t");
    assert_eq!(trx(PASSED, &summary("Completed", "a data collector failed")), "P p");
}

#[test]
fn trx_is_read_in_other_writers_spellings() {
    let results = "<X testName='p' outcome='passed'/><X testName='s' outcome='Skipped'/>";
    assert_eq!(trx(results, "<ResultSummary outcome='Complete'/>"), "P p, S s");
    let pending = "<X testName='t' outcome='Pending'/>";
    assert_eq!(trx(pending, "<ResultSummary outcome='Incomplete'/>"), "F t, interrupted");
}
