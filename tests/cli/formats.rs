//! Formats side by side: in directories, as second copies, in reruns and in histories.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{Project, each, report};

/// The tests `SUITE::t0`, `SUITE::t1` and so on, from `P` and `F`.
fn ctrf(suite: &str, letters: &str) -> String {
    let tests = letters.chars().enumerate().map(|(number, letter)| {
        let status = if letter == 'P' { "passed" } else { "failed" };
        json!({"suite": suite, "name": format!("t{number}"), "status": status, "message": "timed out"})
    });
    json!({"results": {"tests": tests.collect::<Vec<_>>()}}).to_string()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_directory_hides_no_red_report_whole_or_cut() {
    let samples = Project::samples();
    let trx =
        "<TestRun><Results><UnitTestResult testName='a' outcome='Failed'/></Results></TestRun>";
    for (name, content) in [
        ("api.TRX", trx.as_bytes().to_vec()),
        ("cli.tap", b"1..1\nnot ok 1 - exits\n".to_vec()),
        ("go.jsonl", samples.read("formats/go-test-json/panic.jsonl").into()),
        ("ui.json.gz", gzip(&samples.read("formats/ctrf/jest-mixed.json"))),
        ("old.xml.gz", gzip(&report("-F", ""))),
    ] {
        let project = Project::new();
        project.report("r/green.xml", "P").write("r/package.json", r#"{"name": "shop"}"#);
        assert_eq!(project.gate("r"), "pass");
        project.write(&format!("r/{name}"), &content);
        assert!(project.gate("r").starts_with("fail max_failures"), "{name}");
        project.write(&format!("r/{name}"), &content[..content.len() / 2]).run("gate r").failure();
    }
}

#[test]
fn other_json_is_passed_over_only_in_a_directory() {
    let project = Project::new();
    project.report("r/green.xml", "P").write("r/jest.json", r#"{"success": false}"#);
    project.refuses("gate r/*", "r/jest.json: the file is not a test report");
    assert_eq!(project.write("r/go.json", "").gate("r"), "pass empty_report");
    project.run("record r/green.xml --into h").success();
    assert_eq!(project.write("h/notes.json", "{}").write("h/empty.json", "").gate("h"), "pass");
}

#[test]
fn a_second_copy_counts_once_and_hides_nothing() {
    let project = Project::new();
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t1'\nreason = 'known'\n");
    project.report("r/junit.xml", "PFP").write("r/ctrf.json", ctrf("m", "PFP"));
    assert_eq!(project.gate("r"), "pass second_copy");
    assert_eq!(project.json("parse r")["totals"]["tests"], 3);
    assert_eq!(project.write("r/ctrf.json", ctrf("m", "PFF")).gate("r"), "fail second_copy");
    // The same name and message in another class is another failure.
    project.write("r/ctrf.json", ctrf("other", "PFP"));
    assert_eq!(project.gate("r"), "fail second_copy");
    assert_eq!(project.gate("r/*"), "fail second_copy");
}

#[test]
fn reruns_histories_and_recordings_take_any_format() {
    let project = Project::new();
    for (number, letters) in ["PP", "FP", "PP", "FP", "PP"].into_iter().enumerate() {
        project.write(&format!("runs/{number}.json"), ctrf("m", letters));
        project.run(&format!("record runs/{number}.json --into h --run-id {number}")).success();
    }
    project.write("now.json", ctrf("m", "FPP"));
    for history in ["runs", "h"] {
        assert_eq!(
            each(&project.json(&format!("flaky {history}"))["tests"], "history")[0],
            "PFPFP"
        );
        assert_eq!(project.gate(&format!("now.json --history {history} --excuse flaky")), "pass");
    }
    assert_eq!(project.gate("now.json --rerun runs/0.json"), "pass");
}

#[test]
fn a_pass_in_one_target_framework_clears_no_failure_in_another() {
    let trx = |framework: &str, outcome: &str| {
        format!(
            "<TestRun><Results><UnitTestResult testId='1' testName='t' outcome='{outcome}'/></Results>\
             <TestDefinitions><UnitTest id='1'><TestMethod className='A' codeBase='/bin/{framework}/A.dll'/>\
             </UnitTest></TestDefinitions><ResultSummary outcome='Completed'/></TestRun>"
        )
    };
    let project = Project::new();
    project.write("r/a.trx", trx("net48", "Failed")).write("r/b.trx", trx("net9.0", "Passed"));
    assert!(
        project
            .write("again.trx", trx("net9.0", "Passed"))
            .gate("r --rerun again.trx")
            .starts_with("fail")
    );
    assert!(project.gate("r/a.trx --rerun again.trx").starts_with("fail"));
    assert_eq!(
        project.write("again.trx", trx("net48", "Passed")).gate("r --rerun again.trx"),
        "pass"
    );
}

#[test]
fn a_tap_rerun_clears_only_what_can_be_no_other_test() {
    let cleared = |first: &str, again: &str| {
        let project = Project::new();
        project
            .write("a.tap", first)
            .write("b.tap", again)
            .gate("a.tap --rerun b.tap")
            .starts_with("pass")
    };
    assert!(cleared("1..2\nok 1 a\nnot ok 2 b", "1..1\nok 1 b"));
    assert!(!cleared("1..2\nok 1 equal\nnot ok 2 equal", "1..1\nok 1 equal"));
    assert!(!cleared("1..2\nnot ok 1\nok 2", "1..1\nok 1"));
}

#[test]
fn each_dotnet_format_tells_assemblies_and_frameworks_apart() {
    let xunit = |path: &str, passed: bool| {
        let result = if passed { "Pass" } else { "Fail" };
        format!("<assembly name='{path}'><test name='t' type='A' result='{result}'/></assembly>")
    };
    let nunit = |path: &str, passed: bool| {
        let result = if passed { "Passed" } else { "Failed" };
        format!(
            "<test-suite type='Assembly' name='T.dll' fullname='{path}'>\
             <test-case name='t' fullname='A.t' result='{result}'/></test-suite>"
        )
    };
    let trx = |path: &str, passed: bool| {
        let result = if passed { "Passed" } else { "Failed" };
        format!(
            "<TestRun><Results><UnitTestResult testId='1' testName='t' outcome='{result}'/></Results>\
             <TestDefinitions><UnitTest id='1'><TestMethod className='A' codeBase='{path}'/>\
             </UnitTest></TestDefinitions><ResultSummary outcome='Completed'/></TestRun>"
        )
    };
    let project = Project::new();
    let formats: [fn(&str, bool) -> String; 3] = [xunit, nunit, trx];
    for write in formats {
        for (failed, passed, is_same) in [
            ("/a/net48/T.dll", "C:\\b\\net48\\T.dll", true),
            ("/a/net48/T.dll", "/a/net8.0/T.dll", false),
            ("/a/net48/T.dll", "/a/net48/Other.T.dll", false),
            ("/a/net8.0/linux-x64/T.dll", "/a/net9.0/linux-x64/T.dll", false),
        ] {
            let (failed, passed) = (write(failed, false), write(passed, true));
            project
                .write("a.xml", &failed)
                .write("b.xml", &passed)
                .write("both.xml", failed + &passed);
            for flags in ["a.xml --rerun b.xml", "both.xml --repeats retries"] {
                assert_eq!(project.gate(flags).starts_with("pass"), is_same, "{flags}: {passed}");
            }
            let attempts = Project::new();
            attempts.write("1.xml", project.read("a.xml")).write("2.xml", &passed);
            for attempt in 1..=2 {
                attempts
                    .json(&format!("record {attempt}.xml --into h --run-id 7 --attempt {attempt}"));
            }
            assert_eq!(attempts.gate("h/*.gz --one-run").starts_with("pass"), is_same, "{passed}");
        }
    }
    let named = |framework: &str, passed| {
        xunit("T.dll", passed)
            .replace("<assembly", &format!("<assembly target-framework='{framework}'"))
    };
    project.write("a.xml", named("v4.8", false)).write("b.xml", named("v9.0", true));
    assert_eq!(project.gate("a.xml --rerun b.xml"), "fail max_failures");
    project
        .write("mcp-qa.toml", "[[quarantine]]\ntest = 'A::t'\nsuite = 'T.dll'\nreason = 'known'\n");
    assert_eq!(project.gate("a.xml"), "pass");
}

#[test]
fn one_browser_is_no_evidence_of_another() {
    let ctrf = |browser: &str, status: &str| {
        let test = json!({"suite": "cart", "name": "pays", "browser": browser, "status": status});
        json!({"results": {"tests": [test]}}).to_string()
    };
    let project = Project::new();
    project.write("now.json", ctrf("webkit 18.2", "failed"));
    for (browser, wanted) in [("chromium 131.0", "fail max_failures"), ("webkit 18.4", "pass")] {
        project
            .write("again.json", ctrf(browser, "passed"))
            .write("main.json", ctrf(browser, "failed"));
        assert_eq!(project.gate("now.json --rerun again.json"), wanted);
        assert_eq!(project.gate("now.json --baseline main.json --excuse preexisting"), wanted);
    }
}

#[test]
fn a_go_parent_follows_only_the_subtests_of_its_own_leg() {
    let failed_parent = |x: &str, y: &str| -> String {
        let events = [(x, "TestA/x"), (y, "TestA/y"), ("fail", "TestA"), ("fail", "")];
        let line = |(action, test)| json!({"Action": action, "Package": "p", "Test": test});
        events.map(|event| format!("{}\n", line(event))).concat()
    };
    let project = Project::new();
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'p::TestA/*'\nreason = 'known'\n");
    project.write("r/linux.jsonl", failed_parent("fail", "fail"));
    for (x, wanted) in [("pass", "fail"), ("fail", "pass")] {
        project.write("r/windows.jsonl", failed_parent(x, "pass"));
        project.run(&format!("record r --into {x}")).success();
        assert!(
            project.gate("r").starts_with(wanted) && project.gate(x).starts_with(wanted),
            "{x}"
        );
    }
    project.write("again.jsonl", failed_parent("pass", "fail"));
    assert_eq!(project.gate("r/windows.jsonl --rerun again.jsonl"), "pass");
}

#[test]
fn an_open_test_report_hides_no_failure_and_may_repeat_the_junit_xml() {
    let project = Project::new();
    project.report("r/other/TEST-other.xml", "--R");
    for (status, letters, wanted) in [
        ("SUCCESSFUL", "P", "pass not_a_report"),
        ("ABORTED", "PS", "pass not_a_report"),
        ("FAILED", "P", "fail unread_failure"),
        ("ERRORED", "P", "fail unread_failure"),
        ("FAILED", "PR", "fail unread_failure"),
        ("FAILED", "R", "pass second_copy"),
    ] {
        let events = format!(
            "<?xml version='1.0'?><e:events xmlns='https://schemas.opentest4j.org/reporting/core/0.2.0'>\
             <e:started id='1' name='t0()'/><e:finished id='1'><result status='{status}'/></e:finished></e:events>"
        );
        project.write("r/app/open-test-report.xml", events).report("r/app/TEST-m.xml", letters);
        assert_eq!([project.gate("r"), project.gate("r/*/*.xml")], [wanted; 2], "{status}");
    }
    project.report("first.xml", "F").report("r/app/TEST-m.xml", "F").report("last.xml", "P");
    assert_eq!(project.gate("first.xml --rerun r/app --rerun last.xml"), "pass second_copy");
}

/// An open test report in which the `failed` nodes fail, laid out as JUnit 5 writes it.
fn open_test_report(failed: &[usize]) -> String {
    let class = |name| format!("<java:classSource className='{name}'/>");
    let method = |name| format!("<java:methodSource className='shop.Cart' methodName='{name}'/>");
    let nodes = [
        (0, "JUnit Jupiter", "JUnit Jupiter", "CONTAINER", String::new()),
        (1, "A cart", "shop.Cart", "CONTAINER", class("shop.Cart")),
        (2, "pays &amp; leaves", "pays()", "TEST", method("pays")),
        (2, "adds(int, int)", "adds(int, int)", "CONTAINER", method("adds")),
        (4, "[1] 1, 2", "adds(int, int)[1]", "TEST", method("adds")),
        (4, "[2] 3, 4", "adds(int, int)[2]", "TEST", method("adds")),
    ];
    let mut xml =
        "<e:events xmlns='https://schemas.opentest4j.org/reporting/core/0.1.0'>".to_owned();
    for ((parent, name, legacy_name, kind, source), id) in nodes.iter().zip(1..) {
        xml += &format!(
            "<e:started id='{id}' name='{name}' parentId='{parent}'><metadata>\
             <junit:legacyReportingName>{legacy_name}</junit:legacyReportingName>\
             <junit:type>{kind}</junit:type></metadata><sources>{source}</sources></e:started>"
        );
    }
    for id in (1..=nodes.len()).rev() {
        let status = if failed.contains(&id) { "FAILED" } else { "SUCCESSFUL" };
        xml += &format!("<e:finished id='{id}'><result status='{status}'/></e:finished>");
    }
    xml + "</e:events>"
}

#[test]
fn an_open_test_report_is_compared_test_by_test_in_each_tools_spelling() {
    let project = Project::new();
    for (failed, class, name, child, is_shown) in [
        (&[3][..], "shop.Cart", "pays()", "failure", true),
        (&[3], "shop.Cart", "pays", "flakyFailure", true),
        (&[3], "shop.Cart", "pays &amp; leaves", "failure", true),
        (&[3], "A cart", "pays &amp; leaves", "failure", true),
        (&[3], "shop.Order", "pays", "failure", false),
        (&[3], "shop.Cart", "refunds", "failure", false),
        (&[6], "shop.Cart", "adds(int, int)[2]", "failure", true),
        (&[6], "shop.Cart", "adds{int, int}[2]", "failure", true),
        (&[6], "shop.Cart", "[2] 3, 4", "failure", true),
        (&[6], "A cart", "adds(int, int)[2] 3, 4", "failure", true),
        (&[6], "shop.Cart", "adds(int, int)[1]", "flakyFailure", false),
        (&[5, 6], "shop.Cart", "adds", "failure", false),
        // The class itself fails, as in its set-up.
        (&[2], "shop.Cart", "initializationError", "flakyFailure", true),
        (&[2], "shop.Cart", "pays()", "error", true),
        (&[2], "shop.Cart", "pays", "flakyFailure", false),
        (&[2], "shop.Order", "initializationError", "failure", false),
        (&[2, 3], "shop.Cart", "pays", "failure", false),
    ] {
        let case = format!("<testcase classname='{class}' name='{name}'><{child}/></testcase>");
        project
            .write("r/TEST-a.xml", &case)
            .write("r/open-test-report.xml", open_test_report(failed));
        let wanted = if is_shown { "pass second_copy" } else { "fail unread_failure" };
        assert_eq!(project.gate("r --max-failures 9"), wanted, "{failed:?}: {case}");
    }
    assert!(project.stdout("gate r --json").contains("(shop.Cart)"));
}

#[test]
fn an_open_test_report_that_is_a_tree_or_unfinished_hides_no_failure() {
    let project = Project::new();
    project.report("r/TEST-m.xml", "RP");
    for (name, wanted) in [("t0()", "pass second_copy"), ("t1()", "fail unread_failure")] {
        let tree = format!(
            "<h:execution><h:root name='m'><result status='SUCCESSFUL'/><h:child name='{name}'>\
             <result status='FAILED'/></h:child></h:root></h:execution>"
        );
        assert_eq!(project.write("r/open.xml", tree).gate("r"), wanted);
    }
    let started = "<e:events><e:started id='1' name='exits()'/>";
    project.write("r/open.xml", started).refuses("gate r", "cut off");
    project.write("r/open.xml", format!("{started}</e:events>"));
    assert_eq!(project.gate("r"), "fail unread_failure");
}

#[test]
fn a_placeholder_for_filtered_tests_is_no_test_and_hides_no_error() {
    let project = Project::new();
    let placeholder = |case: &str| {
        project.write(
            "r/filtered.xml",
            format!("<testsuites><testsuite>{case}</testsuite></testsuites>"),
        );
    };
    project.report("r/green.xml", "P");
    for case in [
        "<testcase classname='dummy' name='dummy'><skipped/></testcase>",
        "<testcase classname='' name=''><skipped/></testcase>",
        "<testcase><failure message='No tests found'/></testcase>",
    ] {
        placeholder(case);
        assert_eq!(project.json("gate r --exit-code 0")["totals"]["tests"], 1);
        assert!(project.gate("r --exit-code 0").starts_with("pass"));
        assert!(project.gate("r/filtered.xml --exit-code 0").contains("no_tests"));
    }
    assert!(project.gate("r").starts_with("fail"));
    placeholder("<testcase><failure message='session not created'/></testcase>");
    assert_eq!(project.gate("r --exit-code 0"), "fail max_failures");
}

#[test]
fn testngs_junit_copies_count_only_if_they_add_something() {
    let project = Project::new();
    let method = |name, status| format!("<test-method name='{name}' status='{status}'/>");
    let methods = method("t0", "PASS") + &method("t1", "FAIL");
    let results = format!(
        "<testng-results><suite><test name='all'><class name='m'>{methods}</class></test></suite></testng-results>"
    );
    let copy = |letters: &str| {
        let case = |(number, letter)| {
            let inside = if letter == 'F' { "<failure/>" } else { "" };
            format!("<testcase classname='m' name='t{number}'>{inside}</testcase>")
        };
        format!(
            "<testsuite name='all'>{}</testsuite>",
            String::from_iter(letters.char_indices().map(case))
        )
    };
    let totals = || {
        let totals = &project.json("parse r")["totals"];
        json!([totals["tests"], totals["failed"]])
    };
    project.write("r/junitreports/TEST-m.xml", copy("PF")).write("r/Suite/all.xml", copy("PF"));
    assert_eq!(totals(), json!([2, 1]));
    project.write("r/testng-results.xml", results);
    assert_eq!(totals(), json!([2, 1]));
    project.write("r/TEST-TestSuite.xml", copy("PF"));
    assert_eq!(totals(), json!([2, 1]));
    project.write("r/junitreports/TEST-m.xml", copy("FF"));
    assert_eq!(totals(), json!([4, 3]));
}

#[test]
fn attempts_in_a_retries_folder_clear_only_their_own_failures() {
    let project = Project::new();
    let attempt = |path: &str, minute: u8, framework: &str, letters: &str| {
        let result = |(number, letter)| {
            let outcome = if letter == 'F' { "Failed" } else { "Passed" };
            format!("<UnitTestResult testId='1' testName='t{number}' outcome='{outcome}'/>")
        };
        let results = String::from_iter(letters.char_indices().map(result));
        let trx = format!(
            "<TestRun><Times start='2026-03-02T09:0{minute}:00Z'/><Results>{results}</Results><TestDefinitions>\
             <UnitTest id='1'><TestMethod className='A' codeBase='{framework}/A.dll'/></UnitTest>\
             </TestDefinitions><ResultSummary outcome='Completed'/></TestRun>"
        );
        project.write(&format!("r/{path}.trx"), trx);
    };
    let totals = |paths: &str| {
        let totals = &project.json(&format!("gate {paths}"))["totals"];
        json!([totals["tests"], totals["failed"], totals["retried"]])
    };
    attempt("Retries/x/1/a", 1, "net8.0", "FFPPP");
    attempt("Retries/x/2/a", 2, "net8.0", "FP");
    assert_eq!(totals("r"), json!([5, 1, 1]));
    attempt("a", 3, "net9.0", "P");
    assert_eq!(totals("r"), json!([6, 1, 1]));
    attempt("a", 0, "net8.0", "P");
    assert_eq!(project.gate("r"), "fail max_failures stale_rerun");
    attempt("a", 3, "net8.0", "P");
    assert_eq!(totals("r/**/*.trx"), json!([5, 0, 2]));
    attempt("Retries/x/10/a", 3, "net8.0", "P");
    assert_eq!(totals("r"), json!([5, 0, 2]));
    assert_eq!(project.gate("r --exit-code 2"), "fail runner_failed");
    // Another run of the same tests clears nothing.
    attempt("Retries/y/1/a", 1, "net8.0", "F");
    assert!(project.gate("r").starts_with("fail max_failures"));
}
