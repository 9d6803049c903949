//! What cannot be judged is exit code 2, with the file, the cause and the next step.

use crate::support::Project;

#[test]
fn an_unreadable_report_is_explained() {
    let project = Project::new();
    project.write("empty.xml", "").write("log.xml", "3 passed").write("cov.xml", "<coverage/>");
    project
        .write("cut.xml", Project::samples().read("malformed.xml"))
        .write("robot.xml", "<robot/>");
    let messages = ["empty.xml", "log.xml", "cut.xml", "cov.xml", "robot.xml"].map(|file| {
        let assert = project.run(&format!("gate {file}")).code(2).stdout("");
        String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn one_unreadable_report_among_good_ones_stops_the_gate() {
    let project = Project::new();
    project.report("r/a.xml", "P").write("r/b.xml", "<testsuite>");
    project.refuses("gate r", "b.xml: line 1");
    project.refuses("parse r", "b.xml: line 1");
}

#[test]
fn an_encoding_that_cannot_be_read_is_named_even_beside_a_good_report() {
    let event = "{\"Action\":\"fail\",\"Package\":\"p\",\"Test\":\"T\"}\n";
    for (file, text) in [("b.xml", "<testcase><failure/></testcase>"), ("b.json", event)] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = text.encode_utf16().flat_map(to_bytes).collect();
            refuses_encoding(file, bytes, "UTF-16 without a byte order mark");
        }
        for to_bytes in [u32::to_le_bytes, u32::to_be_bytes] {
            for text in [text, &format!("\u{feff}{text}")] {
                let bytes = text.chars().map(u32::from).flat_map(to_bytes).collect();
                refuses_encoding(file, bytes, "UTF-32");
            }
        }
    }
    let added = "\u{feff}<testcase><failure/></testcase>".encode_utf16().flat_map(u16::to_le_bytes);
    refuses_encoding("b.xml", "<testcase/>".bytes().chain(added).collect(), "UTF-16 after UTF-8");
    // With an even and an odd number of bytes added.
    for (file, green, red) in [
        ("b.xml", "<testcase/>", "<testcase><failure/></testcase>\n"),
        ("b.tap", "1..1\nok 1\n", "1..1\nnot ok 1 - b\n\n"),
    ] {
        let green =
            Vec::from_iter(format!("\u{feff}{green}").encode_utf16().flat_map(u16::to_le_bytes));
        refuses_encoding(
            file,
            [&green, red.as_bytes()].concat(),
            "UTF-16 that ends in other bytes",
        );
    }
    let unknown = "<?xml version='1.0' encoding='IBM437'?><testcase/>";
    refuses_encoding("b.xml", unknown.into(), "declared as \"IBM437\"");
}

#[test]
fn utf_8_that_is_declared_as_ascii_keeps_its_letters() {
    let project = Project::new();
    project.write(
        "r.xml",
        "<?xml version='1.0' encoding='US-ASCII'?><testcase name='é'><failure/></testcase>",
    );
    assert_eq!(project.json("parse r.xml")["failures"][0]["id"], "é");
}

fn refuses_encoding(file: &str, bytes: Vec<u8>, encoding: &str) {
    let project = Project::new();
    project.report("r/a.xml", "P").write(&format!("r/{file}"), bytes);
    project.refuses("gate r", &format!("r/{file}: "));
    project.refuses("gate r", &format!("the file's encoding, {encoding}, cannot be read"));
}

#[test]
fn a_path_must_match_unless_nothing_needed_testing() {
    let project = Project::new();
    project.report("a.xml", "P");
    project.refuses("gate a.xml b.xml", "b.xml: no such file");
    project.refuses("flaky runs/*.xml", "no report matches");
    project.refuses("gate b.xml --allow no_tests", "no such file");
    project.refuses("gate b.xml --allow no_tests --exit-code 1", "no such file");
    assert_eq!(project.gate("b.xml --allow no_tests --exit-code 0"), "pass no_tests");
}

#[test]
fn bad_flags_are_named() {
    for (flags, wanted) in [
        ("--max-flaky-rate 5", "a rate runs from 0 to 1"),
        ("--min-pass-rate NaN", "a rate runs from 0 to 1"),
        ("--last 0", "1 or more"),
        ("--allow everything", "invalid value 'everything'"),
        ("--runs --one-run", "contradict each other"),
        ("--runs --history runs", "contradicts --runs"),
        ("--allow repaired --deny repaired", "contradict each other"),
        ("--excuse none,flaky", "contradict each other"),
        ("--excuse flaky", "needs --history"),
        ("--excuse preexisting", "needs --baseline"),
        ("--max-missing 0", "needs --baseline"),
        ("--baseline empty_suite.xml", "no test was executed in the baseline"),
    ] {
        Project::samples().refuses(&format!("gate green.xml {flags}"), wanted);
    }
}

#[test]
fn explain_needs_one_test() {
    let samples = Project::samples();
    samples.refuses("explain test_cart runs", "tests.test_cart::test_two_coupons");
    samples.refuses("explain no_such_test runs", "no_such_test");
}
