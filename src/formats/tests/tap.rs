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
        ("1..3\nok 1\nok 1\nok 2", "P 1, P 1, P 2, interrupted"),
        ("1..2\nok 2\nok 1", "P 2, P 1"),
        ("1..1\nok 1\n# Looks like your test exited with 255 just after 1.", "P 1, interrupted"),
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
        ("not ok 1 a # SKIP", "S a"),
        ("not ok 1 a # SKIP\n  ---\n  failureType: 'testCodeFailure'", "F a"),
        ("not ok 1 finds # TODO lines\n# (in test file a.bats, line 2)", "F finds # TODO lines"),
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
        [&*fault.kind, &fault.message, &fault.details],
        ["TypeError", "no cart", "at /shop/a.test.js:4:2"]
    );
}

#[test]
fn a_block_that_never_ends_swallows_no_failure() {
    assert_eq!(read("1..2\nok 1\n  ---\n  a: b\nnot ok 2").outline(), "P 1, F 2");
}

#[test]
fn each_producers_subtests_are_counted_as_it_counts_them() {
    for (tap, wanted) in [
        ("ok 1 - a {\n    ok 1 - b\n    1..1\n}\n1..1", "P a::b"),
        ("1..1\nok 1 - a # SKIP {\n    1..1\n    ok 1 - b # SKIP\n}", "S a::b"),
        ("1..2\nok 1 - opens a {\nok 2 - b", "P opens a {, P b"),
        ("    not ok 1 - b\n    1..1\nnot ok 1 - a # TODO\n1..1", "S a::b"),
        ("    not ok 1 - b\n    1..1\nnot ok 1 - a # TODO\n  ---\n  ...\n1..1", "F a::b"),
        ("ok 1 - empty\n  ---\n  type: 'suite'\n  ...\n1..1", ""),
    ] {
        assert_eq!(read(tap).outline(), wanted, "{tap}");
    }
}

#[test]
fn mocha_indents_a_failures_text() {
    let read =
        read("not ok 1 a\n  no cart\n      at test/a.js:4:2\n# tests 1\n# pass 0\n# fail 1\n1..1");
    assert_eq!(&*read.first_fault().details, "no cart\nat test/a.js:4:2");
}

#[test]
fn output_that_only_looks_like_a_report_is_none() {
    assert!(refusal("ok  \texample.com/shop\t0.1s\n").contains("not a test report"));
    let xml = "<testsuite><testcase name='t'/></testsuite>";
    for output in [
        "ok",
        "ok 200",
        "ok - connected",
        "1..10 of 20",
        "not ok to reuse",
        r#"{"Action":"start"}"#,
        "1..1\nok 1",
    ] {
        for file in [format!("{output}\n  {xml}"), format!("{xml}\n{output}")] {
            assert_eq!(read(&file).outline(), "P t, repaired", "{file}");
        }
    }
}

#[test]
fn neither_xml_nor_tap_hides_the_other_in_one_file() {
    let red = "<testsuite><testcase name='t'><failure/></testcase></testsuite>";
    for (file, wanted) in [
        (format!("1..1\nok 1\nWrote: {red}"), "F t, repaired"),
        (format!("1..2\nok 1\n{red}\nok 2"), "P 1, P 2, unsupported_format"),
        (format!("{red}\n1..1\nnot ok 1 t"), "F t, repaired"),
        (format!("{red}\n1..1\nnot ok 1 other"), "F t, unexplained_failures, repaired"),
        (format!("{red}\n1..2\nok 1\nBail out!"), "F t, unexplained_failures, repaired"),
    ] {
        assert_eq!(read(&file).outline(), wanted, "{file}");
    }
}

#[test]
fn tap_hides_no_xml_that_the_table_knows() {
    for xml in [
        "<testcase name='t'><failure/></testcase>",
        "<assembly name='T.dll'><test name='t' result='Fail'/></assembly>",
        "<test-suite type='Assembly'><test-case name='t' result='Failed'/></test-suite>",
        "<robot><suite/></robot>",
    ] {
        for file in [format!("1..1\nok 1\n{xml}\n"), format!("1..2\nok 1\n  {xml}\nok 2\n")] {
            assert!(!read(&file).is_green(), "{file}");
        }
    }
    assert!(read("1..1\nok 1\nreturns List<TestResult> for a <testcase>\n").is_green());
}

#[test]
fn output_that_starts_like_xml_hides_no_report() {
    let go = r#"{"Action":"fail","Package":"p","Test":"T"}
{"Action":"fail","Package":"p"}"#;
    for output in [
        "<frozen importlib._bootstrap>:228: RuntimeWarning",
        "<Response [200]>",
        "<info>connected</info>",
        "<?xml version='1.0'?>\n<coverage>\n</coverage>",
    ] {
        assert_eq!(read(format!("{output}\n1..1\nnot ok 1 - pays\n")).outline(), "F pays");
        assert_eq!(read(format!("{output}\n{go}\n")).outline(), "F p::T");
    }
    let xml = "<string>:1: SyntaxWarning\n<testsuite><testcase name='t'/></testsuite>";
    assert_eq!(read(xml).outline(), "P t, repaired");
    assert!(refusal("<?xml version='1.0'?><pages>\n1..5\n</pages>").starts_with("not_a_report"));
}

#[test]
fn the_closing_count_of_failures_must_be_shown() {
    let totals = |failures| format!("# tests 2\n# pass  1\n# fail  {failures}\n");
    for (points, failures, wanted) in [
        ("ok 1 a\n1..1\n", 1, "P a, unexplained_failures"),
        ("not ok 1 shows the # TODO list\n1..1\n", 1, "S shows the, unexplained_failures"),
        ("not ok 1 a # TODO\n1..1\n", 0, "S a"),
        ("    not ok 1 - b\n    1..1\nnot ok 1 - a\n1..1\n", 2, "F a::b"),
        ("# tests 3\n# fail 1\nok 1 a\n1..1\n", 0, "P a"),
        ("# pass 1\nok 1 a\n# fail 1\nok 2 b\n1..2\n", 0, "P a, P b"),
    ] {
        assert_eq!(read(format!("{points}{}", totals(failures))).outline(), wanted, "{points}");
    }
}

#[test]
fn a_directive_has_many_spellings_but_only_plain_ones_let_a_failure_through() {
    for (point, wanted) in [
        ("ok 1 a # Skipping: no database", "S a"),
        ("ok 1 a # skipping for now", "S a"),
        ("ok 1 a # SKIP-ALL", "S a"),
        ("ok 1 a\t# pending", "S a"),
        ("ok 1 a # XFAIL old kernel", "S a"),
        ("ok 1 - SKIP: no database", "S SKIP: no database"),
        ("ok 1 a # bonus", "P a"),
        ("ok 1 counts # todos", "P counts # todos"),
        ("ok 1 Range #skipWhile", "P Range #skipWhile"),
        ("not ok 1 a # TODO(ana): later", "S a"),
        ("not ok 1 a # Skipping: no database", "S a"),
        ("not ok 1 a # XFAIL", "S a"),
        ("not ok 1 a # time=2ms # TODO", "S a"),
        ("not ok 1 Range #skip() drops one", "F Range #skip() drops one"),
        ("ok 1 keeps # ignored lines", "P keeps # ignored lines"),
        ("not ok 1 a # skip, then b", "F a # skip, then b"),
        ("not ok 1 parses \"x # TODO(ana)\"", "F parses \"x # TODO(ana)\""),
        ("not ok 1 a # todo-list", "F a # todo-list"),
        ("not ok 1 a # pending orders", "F a # pending orders"),
        ("not ok 1 - SKIP: parses", "F SKIP: parses"),
        ("not ok 1 a # TODO(x)\n# (in test file a.bats, line 2)", "F a # TODO(x)"),
    ] {
        assert_eq!(read(format!("1..1\n{point}")).outline(), wanted, "{point}");
    }
}

#[test]
fn testems_words_are_results_only_in_their_turn() {
    for (tap, wanted) in [
        ("skip 1 IE - a\ntodo 2 IE - b\nok 3 IE - c\n1..3", "S IE - a, S IE - b, P IE - c"),
        ("ok 1 a\nskip 7 files\nskip this\n1..1", "P a"),
        ("ok 1 a\nskip 2 files\nok 2 b\n1..2", "P a, P b"),
        ("1..2\nok 1 a\nskip 2 files - cached", "P a, interrupted"),
        ("1..2\nok 1 a\nskip 2 files", "P a, interrupted"),
        ("skip 1 file\n<testsuite><testcase name='t'/></testsuite>", "P t, repaired"),
    ] {
        assert_eq!(read(tap).outline(), wanted, "{tap}");
    }
}

#[test]
fn a_duration_or_an_exit_status_is_no_part_of_an_id() {
    for (description, id) in [
        ("Chrome 131.0 - [41 ms] - a", "Chrome 131.0 - a"),
        ("net: a # exit=127", "net: a"),
        ("net: a # TIMEOUT 45 seconds", "net: a"),
        ("a # in 12 ms", "a"),
        ("- a (1.5s)", "a"),
        ("a [12 ms] (exit code: 2)", "a"),
        ("a (exit 1, took 3ms)", "a"),
        ("a.sh - exited with status 139", "a.sh"),
        ("answers (status 404)", "answers (status 404)"),
        ("holds (5 items)", "holds (5 items)"),
    ] {
        assert_eq!(read(format!("1..1\nnot ok 1 {description}")).outline(), format!("F {id}"));
    }
    assert_eq!(read("    ok 1 b (2ms)\n    1..1\nok 1 a (3ms)\n1..1").outline(), "P a::b");
    assert_eq!(read("ok 1 IE - [41 ms] - a\n1..1").report.cases[0].seconds(), Some(0.041));
}

#[test]
fn a_measure_that_tells_tests_or_failures_apart_is_kept() {
    let waits = read("1..3\nok 1 waits (1s)\nnot ok 2 waits (5s)\nok 3 pays (2s)");
    assert_eq!(waits.outline(), "P waits (1s), F waits (5s), P pays");
    let [exit, time_out] = ["exit=1", "TIMEOUT 45 seconds"]
        .map(|end| read(format!("1..1\nnot ok 1 a # {end}")).first_fault().fingerprint());
    assert_ne!(exit, time_out);
}

#[test]
fn a_harnesss_verdict_is_no_test_and_hides_no_failure() {
    let dubious = "Dubious, test returned 1 (wstat 256, 0x100)";
    let totals = "Files=1, Tests=1,  0 wallclock secs";
    for (end, wanted) in [
        (format!("ok\nAll tests successful.\n{totals}\nResult: PASS"), "P a"),
        ("ok      242 ms ( 0.05 usr)\nt/b.t ..\nok 1 b\n1..1\nok".into(), "P a, P b"),
        (format!("ok\n1..1\nnot ok 1 b\n{dubious}\nFailed 1/1 subtests"), "P a, F b"),
        (format!("{dubious}\nAll 1 subtests passed"), "P a, suite_error"),
        (format!("ok\n1..1\nnot ok 1 b\n{dubious}\nt/c.t ..\n{dubious}"), "P a, F b, suite_error"),
        ("t/a.t (Wstat: 9 Tests: 1 Failed: 0)".into(), "P a, suite_error"),
        ("ok\nt/a.t (Wstat: 0 Tests: 1 Failed: 0)\n  TODO passed:   1".into(), "P a"),
        ("PASS: a.t 1 a\nERROR: a.t - exited with status 1".into(), "P a, suite_error"),
        (format!("ok\n{totals}\nResult: FAIL"), "P a, unexplained_failures"),
        ("Result: FAIL".into(), "P a"),
        ("not ok".into(), "P a, F 2, interrupted"),
    ] {
        assert_eq!(read(format!("t/a.t ..\n1..1\nok 1 a\n{end}")).outline(), wanted, "{end}");
    }
    assert_eq!(read("1..1\nok\nok").outline(), "P 1, P 2, interrupted");
}

#[test]
fn each_plan_of_a_subtest_must_be_met() {
    for (lines, wanted) in [
        ("ok 1 b, 1..1, 1..0", "P a::b"),
        ("1..0, ok 1 b, 1..1", "P a::b"),
        ("1..1, ok 1 b, not ok 1 c, 1..1", "P a::b, F a::c"),
        ("1..2, ok 1 b, 1..1", "P a::b, interrupted"),
        ("ok 1 b, 1..1, 1..2, ok 1 c", "P a::b, P a::c, interrupted"),
        ("ok 1 b, 1..1, ok 1 c", "P a::b, P a::c, interrupted"),
    ] {
        let tap = format!("    {}\nok 1 a\n1..1", lines.replace(", ", "\n    "));
        assert_eq!(read(tap).outline(), wanted, "{lines}");
    }
}

#[test]
fn the_first_line_may_be_coloured() {
    assert_eq!(read("\x1b[31mnot ok 1 a\x1b[0m\nok 2 b\n1..2").outline(), "F a, P b");
}
