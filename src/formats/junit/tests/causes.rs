//! Where a failure's cause is found, and which failures are the same.

use super::read;
use crate::model::{Fingerprint, Signature};

fn failure(kind: &str, message: &str, text: &str) -> String {
    format!(
        "<testcase name='t'><failure type='{kind}' message='{message}'>{text}</failure></testcase>"
    )
}

fn cause(xml: &str) -> String {
    read(xml).report.cases[0].main_fault().unwrap().cause().to_string()
}

fn are_same(a: &str, b: &str) -> bool {
    let way = |xml| read(xml).report.cases[0].fingerprints().next().unwrap();
    way(a).is_same_failure(way(b))
}

#[test]
fn types_must_agree_where_both_have_one() {
    let with = |kind| failure(kind, "it went wrong", "");
    assert!(!are_same(&with("TimeoutError"), &with("KeyError")));
    assert!(!are_same(&with("Http404Error"), &with("Http500Error")));
    assert!(are_same(&with("KeyError"), &with("")));
}

#[test]
fn a_message_that_is_all_masked_still_has_its_letters() {
    let with = |message| failure("", message, "");
    assert!(!are_same(&with("org/slf4j/Logger"), &with("/tmp/junit123/orders.csv")));
    assert!(are_same(&with("/tmp/junit7/orders.csv"), &with("/tmp/junit123/orders.csv")));
}

#[test]
fn the_text_gives_the_cause_that_the_message_does_not() {
    let frames = "\n  3 | pay()\n  at /src/a.spec.js:1:60\nRetry #1";
    for (message, before, after) in [
        ("1 failure, see stacktrace for details", "Failure:\n\n", "\ntest/a_test.dart 3:5  main"),
        ("exited with error code 1", "", ""),
        ("a.spec.js:1:42 pays", "[webkit] › a.spec.js:1:42 › pays ───\n\n", frames),
        ("a b.spec.js:1:42 pays", "a b.spec.js:1:42 > pays\n\n", frames),
        ("AssertionError", "def test():\nE ", ""),
        ("--- expected...", "", ""),
        ("Test failed.", "", ""),
        ("expect(received).toBe(expected)", "Error: expect(received).toBe(expected)\n\n", frames),
        ("test failure", "Traceback (most recent call last):\nFile \"a.py\", line 3\n", ""),
    ] {
        let with = |cause: &str| failure("", message, &format!("{before}{cause}{after}"));
        assert!(cause(&with("charged twice")).ends_with("charged twice"), "{message}");
        assert!(!are_same(&with("charged twice"), &with("port 80 refused")), "{message}");
        assert!(are_same(&with("port 81 refused"), &with("port 80 refused")), "{message}");
    }
}

#[test]
fn a_message_that_says_it_all_is_the_cause() {
    for text in
        ["Error: no stock\nat f (/a.js:1:1)\nmore", "def test(): no stock\nE no stock\nlog", ""]
    {
        assert_eq!(cause(&failure("", "no stock", text)), "no stock");
    }
}

#[test]
fn the_output_stands_in_where_nothing_else_has_a_cause() {
    let log = "a line of the log\n".repeat(9000);
    let bazel = "<error message='exited with error code 1'/>";
    for layout in [
        "<testcase name='t'><failure message=''/><system-out>OUT</system-out></testcase>",
        "<testcase name='t'><flakyFailure type='E'><system-err>OUT</system-err></flakyFailure></testcase>",
        "<testcase name='t'><failure message='failed m::t'/><system-out>OUT</system-out></testcase>",
        "<testcase name='t' status='fail'><system-err><![CDATA[OUT]]></system-err></testcase>",
        "<testcase name='t'><system-out>OUT</system-out><failure message='Failed'/></testcase>",
        &format!(
            "<testsuite><testcase name='t'>{bazel}</testcase><system-out>OUT</system-out></testsuite>"
        ),
    ] {
        let with = |end: &str| layout.replace("OUT", &format!("{log}{end}\n"));
        assert!(cause(&with("no stock")).ends_with("log\nno stock"), "{layout}");
        assert!(!are_same(&with("no stock"), &with("wrong sum")), "{layout}");
        assert!(are_same(&with("took 3 ms"), &with("took 250 ms")), "{layout}");
    }
    let shared = format!(
        "<testsuite><testcase name='t'>{bazel}</testcase><testcase name='u'/>
         <system-out>of both</system-out></testsuite>"
    );
    assert_eq!(cause(&shared), "exited with error code 1");
}

#[test]
fn an_empty_failure_does_not_hide_the_error_beside_it() {
    let both =
        "<testcase><failure/><error message='not shown'/><system-out>x</system-out></testcase>";
    assert_eq!(cause(both), "not shown");
}

#[test]
fn a_recording_without_causes_is_compared_by_message_and_type() {
    let now = read(failure("E", "exited with error code 1", "no stock")).first_fault().clone();
    let recorded = |kind| Fingerprint {
        kind: Signature::of_kind(kind),
        signature: now.signature,
        cause: None,
    };
    assert!(recorded("E").is_same_failure(now.fingerprint()));
    assert!(!recorded("Other").is_same_failure(now.fingerprint()));
}

#[test]
fn an_import_that_failed_is_shown_without_the_frames_that_led_to_it() {
    let text = "Traceback:\ntest_a.py:1: in module\n    import tax\nE   ImportError: no tax";
    assert_eq!(cause(&failure("", "collection failure", text)), "ImportError: no tax");
}
