//! TAP: plans, directives, subtests and YAML.

use super::{read, refusal};

#[test]
fn a_plan_must_be_met() {
    for (tap, wanted) in [
        ("1..2\nok\nok 2 - b", "P 1, P b"),
        ("1..2\nok 1", "P 1, interrupted"),
        ("1..1\nok 1\nnoise\nok 2", "P 1, P 2, interrupted"),
        ("1..2\nok 1\nok 3", "P 1, P 3, interrupted"),
        ("ok 1", "P 1, interrupted"),
        ("1..1\nok 1\n    bail out! no database", "P 1, interrupted"),
        ("1..1\nok 1\nTAP version 13", "P 1, interrupted"),
        ("1..1\n    ok 1 - a\nok 1 - b", "P b::a, interrupted"),
        ("1..1\nok 1\n1..1\nok 1", "P 1, P 1"),
        ("ok 1\n1..1\nok 1\n1..1", "P 1, P 1"),
    ] {
        assert_eq!(read(tap).outline(), wanted, "{tap}");
    }
}

#[test]
fn only_a_real_directive_skips_a_failure() {
    for (point, wanted) in [
        ("not ok 1 a # todo later", "S a"),
        ("not ok 1 a \\# TODO", "F a # TODO"),
        ("not ok 1 a # skipping rules", "F a # skipping rules"),
        ("not ok 1 see #todo-list", "F see #todo-list"),
        ("not ok 1 a in 5ms # timeout after 1s", "F a"),
        ("\x1b[31mnot ok\x1b[0m 1 - answers in 5ms", "F answers in 5ms"),
    ] {
        assert_eq!(read(format!("1..1\n{point}")).outline(), wanted);
    }
}

#[test]
fn a_parent_that_fails_by_itself_is_red() {
    let run = |subtest: &str, why: &str| {
        read(format!("    {subtest} 1 - b\n    1..1\nnot ok 1 - a\n  ---\n  failureType: '{why}'\n  ...\n1..1")).outline()
    };
    assert_eq!(run("not ok", "subtestsFailed"), "F a::b");
    assert_eq!(run("not ok", "hookFailed"), "F a::b, suite_error");
    assert_eq!(run("ok", "subtestsFailed"), "P a::b, suite_error");
}

#[test]
fn subtests_may_follow_their_parent_in_braces() {
    let read = read(
        "TAP version 13\n1..1\nnot ok 1 - a.test.js # time=9ms {\n    1..1\n    not ok 1 - b # time=2ms\n        \
         ---\n        error:\n            name: \"TypeError\"\n            message: \"no cart\"\n        \
         at: \"/shop/a.test.js:4:2\"\n        ...\n}\n",
    );
    assert_eq!(read.outline(), "F a.test.js::b");
    let fault = read.first_fault();
    assert_eq!(
        [&fault.kind, &fault.message, &fault.details],
        ["TypeError", "no cart", "at /shop/a.test.js:4:2"]
    );
}

#[test]
fn a_block_that_never_ends_swallows_no_failure() {
    assert_eq!(read("1..2\nok 1\n  ---\n  a: b\nnot ok 2").outline(), "P 1, F 2");
}

#[test]
fn output_that_only_looks_like_tap_is_not() {
    assert!(refusal("ok  \texample.com/shop\t0.1s\n").contains("not a test report"));
    let xml = "<testsuite><testcase name='t'/></testsuite>";
    assert_eq!(read(format!("ok\n{xml}")).outline(), "P t, repaired");
    assert_eq!(read(format!("1..1\nok 1\n{xml}")).outline(), "P t, repaired");
    assert_eq!(read(format!("1..2\nok 1\n{xml}\nnot ok 2")).outline(), "P 1, F 2");
}
