//! CTRF and `go test -json`, and telling them from other JSON.

use super::{read, refusal};
use crate::formats::{ByContent, judge_by_content};

/// Events of the package `p`, each from `ACTION`, `ACTION TEST` or `ACTION TEST OUTPUT`.
fn go(events: &str) -> String {
    let event = |words: &str| {
        let mut words = words.splitn(3, ' ');
        let [action, test, output] = [(); 3].map(|()| words.next().unwrap_or(""));
        serde_json::json!({"Action": action, "Package": "p", "Test": test, "Output": output})
            .to_string()
            + "\n"
    };
    events.split(", ").map(event).collect()
}

#[test]
fn a_go_package_can_fail_without_a_failed_test() {
    for (events, wanted) in [
        ("run T, pass T, pass", "P p::T"),
        ("run T, pass T, fail", "P p::T, suite_error"),
        ("run T, pass T", "P p::T, interrupted"),
        ("run T, pass", "F p::T"),
        ("run T, output T dots--- PASS: T (0.00s), pass", "P p::T"),
        ("run T, output T dots--- PASS: T (0.00s), fail", "F p::T"),
        ("run T, explode T, pass", "F p::T"),
        ("run T, output U --- FAIL: U (0s), fail U, pass T, output  PASS\n, pass", "P p::T"),
        ("run T, output T --- FAIL: T (0s), fail T, output  FAIL\n, pass", "F p::T"),
        ("run T, fail T, output  PASS\n, pass", "F p::T"),
        ("run BenchmarkA, pass", "P p::BenchmarkA"),
        ("run BenchmarkA, fail", "F p::BenchmarkA"),
        ("run T, fail T, output  FAIL\n, output  FAIL\tp\n, fail", "F p::T"),
        ("run T, fail T, output  FAIL\tp\n, fail", "F p::T, interrupted"),
    ] {
        assert_eq!(read(go(events)).outline(), wanted, "{events}");
    }
}

#[test]
fn an_old_go_names_a_failed_build_in_a_plain_line() {
    let (green, line) =
        (go("run T, pass T, pass"), "# q\nq/a.go:1: oops\nFAIL\tq [build failed]\n");
    for text in [format!("{line}{green}"), format!("{green}{line}")] {
        assert_eq!(read(text).outline(), "P p::T, suite_error");
    }
}

#[test]
fn a_go_failure_has_the_signature_that_gotestsum_gives_it() {
    let output = "=== RUN   T\n    a_test.go:6: wrong sum\n--- FAIL: T (0.00s)\n";
    let events: String =
        output.split_inclusive('\n').map(|line| go(&format!("output T {line}"))).collect();
    let json = read(go("run T") + &events + &go("fail T, fail"));
    let xml = read(format!(
        "<testcase name='T'><failure message='Failed' type=''>{output}</failure></testcase>"
    ));
    assert_eq!(json.first_fault().message, "a_test.go:6: wrong sum");
    assert_eq!(json.first_fault().fingerprint(), xml.first_fault().fingerprint());
}

#[test]
fn a_damaged_go_event_is_refused() {
    let green = go("run T, pass T, pass");
    assert!(refusal(format!("{green}{{\"Action\":\"fail\",\"Pack\n{green}")).contains("damaged"));
    assert!(refusal(format!("{green}{{\"Time\":\"20")).contains("cut off"));
}

#[test]
fn ctrf_outcomes_and_retries() {
    for (fields, wanted) in [
        (r#""status": "passed", "filePath": "a.js""#, "P a.js::t"),
        (r#""status": "passed", "suite": ["a", "b"], "flaky": true"#, "R a > b::t"),
        (r#""status": "passed", "retryAttempts": [{"status": "failed"}]"#, "R t"),
        (r#""status": "passed", "retryAttempts": [{"status": "passed"}], "retries": 0"#, "P t"),
        (r#""status": "failed", "flaky": true"#, "F t"),
        (r#""status": "other", "rawStatus": "todo""#, "S t"),
        (r#""status": "other""#, "F t"),
        (r#""status": "skipped", "rawStatus": "interrupted""#, "S t, interrupted"),
        (r#""status": "failed", "status": "passed""#, "F t"),
        (r#""status": null"#, "F t"),
    ] {
        let json = format!(r#"{{"results": {{"tests": [{{"name": "t", {fields}}}]}}}}"#);
        assert_eq!(read(json).outline(), wanted, "{fields}");
    }
}

#[test]
fn a_ctrf_summary_may_count_what_the_list_leaves_out() {
    for count in ["failed", "other"] {
        let tests = r#""tests": [{"name": "t", "status": "passed"}]"#;
        let json = format!(r#"{{"results": {{{tests}, "summary": {{"{count}": 1}}}}}}"#);
        assert_eq!(read(json).outline(), "P t, unexplained_failures");
    }
}

#[test]
fn only_json_that_begins_as_a_report_is_taken_for_one() {
    for (json, wanted) in [
        (r#"{"name": "shop", "scripts": {"test": "<testsuite>"}}"#, ByContent::Other),
        (r#"{"Action": "s3:GetObject"}"#, ByContent::Other),
        ("{\n  // a comment\n  \"a\": 1\n}", ByContent::Other),
        (r#"{"results": {"tests": 3}}"#, ByContent::Other),
        (r#"{"name": "sh"#, ByContent::Other),
        ("{}", ByContent::Other),
        (" \n", ByContent::Nothing),
        (r#"{"mine": [1], "results": {"tests": []}}"#, ByContent::Report),
        (r#"{"reportFormat": "CTRF", "mine": "#, ByContent::Report),
        (r#"{"results": {"tool": {"na"#, ByContent::Report),
        ("{\"results\": {\"summary\": {\"pas\n", ByContent::Report),
        (r#"{"results": {"tool": {}, "summary": {"failed": 1}}}"#, ByContent::Report),
        (r#"{"Time":"1","Action":"start","User":"root"}"#, ByContent::Other),
        (r#"{"Time":"2026-"#, ByContent::Report),
        ("go: downloading x\n{\"Action\":\"start\",\"Package\":\"p\"}", ByContent::Report),
    ] {
        assert_eq!(judge_by_content(&mut json.as_bytes()), wanted, "{json}");
    }
}

#[test]
fn a_case_in_the_output_after_a_report_is_not_lost() {
    let file = go("run T, pass T, pass") + "done\n<testcase name='t'><failure/></testcase>";
    assert_eq!(read(file).outline(), "P p::T, unsupported_format");
}

#[test]
fn a_plain_line_fails_a_package_that_has_no_failed_test() {
    let (green, red) = (go("run T, pass T, pass"), go("run T, fail T, fail"));
    for (text, wanted) in [
        (format!("{green}FAIL\tq\t0.01s\nFAIL\n"), "P p::T, suite_error"),
        (format!("FAIL\tq\t0.01s\n{green}"), "P p::T, suite_error"),
        (format!("{red}FAIL\tq\t0.01s\n"), "F p::T, suite_error"),
        (format!("{red}FAIL\nFAIL\tp\t0.01s\n"), "F p::T"),
    ] {
        assert_eq!(read(&text).outline(), wanted, "{text}");
    }
    assert!(refusal("FAIL\tq\t0.01s\n").contains("not a test report"));
}

#[test]
fn a_failure_in_the_xml_stands_for_one_of_its_own_class_in_the_output() {
    let xml = "<testsuite><testcase classname='p' name='T'><failure/></testcase></testsuite>";
    let own = go("run T, fail T, fail");
    let other = own.replace("\"p\"", "\"q\"");
    assert_eq!(read(format!("{own}{xml}")).outline(), "F p::T, repaired");
    for events in [format!("{own}{other}"), other, own.repeat(2)] {
        assert_eq!(read(events + xml).outline(), "F p::T, unexplained_failures, repaired");
    }
}

#[test]
fn xunits_ctrf_gives_the_ids_of_its_xml_and_no_guid() {
    let guid = "00000000-0000-4000-8000-00000000abcd";
    let ctrf = |suite: &str, suites| {
        let extra = serde_json::json!({"type": "Shop.Cart"});
        let test = serde_json::json!({"name": "Shop.Cart.Adds", "status": "passed", "suite": suite, "extra": extra});
        read(
            serde_json::json!({"results": {"extra": {"suites": suites}, "tests": [test]}})
                .to_string(),
        )
    };
    let listed = ctrf(guid, serde_json::json!([{"id": guid, "filePath": "bin/net8.0/Shop.dll"}]));
    assert_eq!(listed.outline(), "P Shop.Cart::Adds");
    assert_eq!(&*listed.report.scopes[0].suites, "Shop.dll > net8.0");
    assert_eq!(ctrf(&"5e".repeat(32), 1.into()).outline(), "P Shop.Cart::Adds");
    assert_eq!(ctrf("cart", 1.into()).outline(), "P cart::Shop.Cart.Adds");
}
