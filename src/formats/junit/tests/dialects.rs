//! What is particular to one runner, and that it stays with that runner.

use super::{Read, read, suite};
use crate::model::Runner;

fn pytest(tests: usize, cases: &str) -> Read {
    read(format!("<testsuite name='pytest' tests='{tests}'>{cases}</testsuite>"))
}

const PASS: &str = "<testcase classname='m' name='t'/>";
const ERROR: &str = "<testcase classname='m' name='t'><error/></testcase>";

#[test]
fn repeats_are_separate_tests_by_default() {
    assert_eq!(read(suite(&[ERROR, PASS].concat())).cases(), ["F m::t", "P m::t"]);
}

#[test]
fn pytest_repeats_fold_to_the_worst() {
    assert_eq!(pytest(2, &[PASS, ERROR, PASS].concat()).cases(), ["F m::t"]);
    assert_eq!(pytest(2, &PASS.repeat(2)).cases(), ["P m::t"]);
}

#[test]
fn a_folded_pytest_pass_was_retried_if_the_header_counts_fewer() {
    let other = "<testcase classname='m' name='u'/>";
    assert_eq!(pytest(2, &[PASS, PASS, other].concat()).cases(), ["R m::t", "P m::u"]);
}

#[test]
fn a_nameless_pytest_case_is_no_test_and_at_the_end_an_interruption() {
    let nameless = "<testcase time='0.1'/>";
    let early = pytest(1, &[nameless, PASS].concat());
    assert_eq!(early.cases(), ["P m::t"]);
    assert!(early.is_green());
    assert_eq!(pytest(1, &[PASS, nameless].concat()).codes(), ["interrupted"]);
}

#[test]
fn a_pytest_collection_error_is_an_interruption() {
    let case = "<testcase name='m'><error message='collection failure'/></testcase>";
    assert_eq!(pytest(1, case).codes(), ["interrupted"]);
}

#[test]
fn node_has_a_constant_classname_and_lets_a_todo_fail() {
    let read = read(
        "<testsuites><testsuite name='cart'><testcase classname='test' name='t'>
         <skipped type='todo'/><failure/></testcase></testsuite></testsuites>",
    );
    assert_eq!(read.cases(), ["S cart::t"]);
}

#[test]
fn nodes_closing_comment_shows_a_failed_parent() {
    let with = |count| read(format!("<testsuites>{PASS}<!-- fail {count} --></testsuites>"));
    assert_eq!(with(1).codes(), ["unexplained_failures"]);
    assert!(with(0).is_green());
}

#[test]
fn only_playwrights_hostname_is_part_of_an_id() {
    let under = |root: &str| {
        let suite = format!("<testsuite name='a.spec.ts' hostname='webkit'>{PASS}</testsuite>");
        read(format!("<testsuites {root}>{suite}</testsuites>")).cases()
    };
    assert_eq!(under("id='' name=''"), ["P m::t [webkit]"]);
    assert_eq!(under("name='vitest tests'"), ["P m::t"]);
    assert_eq!(under(""), ["P m::t"]);
}

#[test]
fn ctest_hides_a_missing_executable_in_a_skip() {
    let skip = |why| read(format!("<testcase name='t'><skipped message='{why}'/></testcase>"));
    assert_eq!(skip("Unable to find executable").codes(), ["not_run"]);
    assert_eq!(skip("SKIP_RETURN_CODE=77").codes(), [""; 0]);
}

#[test]
fn a_go_panic_is_an_interruption_even_in_text_that_is_cut() {
    let failure = |text: &str| {
        read(format!("<testcase name='T'><failure message='Failed'>{text}</failure></testcase>"))
    };
    let log = "log line\n".repeat(20_000);
    let crash = format!("{log}panic: nil map\n\ngoroutine 7 [running]:\n{log}");
    assert_eq!(failure(&crash).codes(), ["interrupted"]);
    assert_eq!(failure("a_test.go:9: want panic: none").codes(), [""; 0]);
}

#[test]
fn a_constant_message_gives_way_to_the_body() {
    let fault = |body: &str| {
        let text = format!("=== RUN   T\n{body}--- FAIL: T (0.00s)");
        let xml =
            format!("<testcase name='T'><failure message='Failed'>{text}</failure></testcase>");
        read(xml).first_fault().clone()
    };
    let (timeout, wrong) = (fault("a_test.go:9: timed out\n"), fault("a_test.go:9: wrong sum\n"));
    assert_eq!(timeout.cause(), "a_test.go:9: timed out");
    assert_ne!(timeout.signature, wrong.signature);
    assert!(fault("").has_no_complaint && !wrong.has_no_complaint);
}

#[test]
fn a_message_without_words_leaves_the_signature_to_the_type() {
    let signature = |kind: &str, message: &str| {
        let xml = format!("<testcase><error type='{kind}' message='{message}'/></testcase>");
        read(xml).first_fault().signature
    };
    assert_eq!(signature("OutOfBounds", "3"), signature("OutOfBounds", "5"));
    assert_ne!(signature("OutOfBounds", "3"), signature("KeyError", "3"));
}

#[test]
fn a_mark_outweighs_a_failure_only_if_the_header_does_not_count_it() {
    let flank = "<testcase name='t' flaky='true'><failure>dial hidden</failure></testcase>";
    let catch2 = "<testcase name='t'><skipped message='TEST_CASE tagged with !mayfail'/>
                  <failure/></testcase>";
    for (case, accepted) in [(flank, "R t"), (catch2, "S t")] {
        let under = |header: &str, other: &str| {
            read(format!("<testsuite {header}>{case}{other}</testsuite>"))
        };
        assert_eq!(under("failures='0'", "").cases(), [accepted]);
        assert_eq!(under("failures='0' errors='1'", ERROR).cases(), [accepted, "F m::t"]);
        assert_eq!(under("failures='1'", "").cases(), ["F t"]);
        assert_eq!(under("", "").cases(), ["F t"]);
        let counted_above = format!(
            "<testsuites failures='1'><testsuite failures='0'>{case}</testsuite></testsuites>"
        );
        assert_eq!(read(counted_above).codes(), ["unexplained_failures"]);
    }
}

#[test]
fn a_go_module_called_test_is_not_node() {
    let case = "<testcase classname='test' name='TestA'/>";
    let property = "<properties><property name=\"go.version\" value=\"go1.19\"/></properties>";
    for inside in [[case, property], [property, case]] {
        let read = read(format!("<testsuite name='test'>{}</testsuite>", inside.concat()));
        assert_eq!(read.cases(), ["P test::TestA"]);
        assert_eq!(read.report.scopes[0].runner, Runner::Go);
    }
}

#[test]
fn pytest_is_known_under_another_suite_name() {
    let header = "name='shop' errors='0' failures='0' skipped='0' tests='1' time='1' \
                  timestamp='2026-03-02T09:00:00' hostname='ci'";
    assert_eq!(read(format!("<testsuite {header}>{PASS}{PASS}</testsuite>")).cases(), ["R m::t"]);
}
