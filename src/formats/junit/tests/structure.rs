//! Well-formed reports: roots, outcomes, ids, times and headers.

use super::{read, refusal, suite};
use crate::model::Outcome::{Errored, Failed, Passed, Skipped};

#[test]
fn every_root_is_read_and_so_are_several_in_a_row() {
    let case = "<testcase classname='c' name='t'/>";
    for root in ["testsuites", "testsuite", "testrun"] {
        assert_eq!(read(format!("<{root}>{case}</{root}>")).cases(), ["P c::t"], "{root}");
    }
    assert_eq!(read(case).cases(), ["P c::t"]);
    let file = format!("\u{feff}<?xml version='1.0'?>\n{}\n", suite(case));
    let joined = read(file.repeat(2));
    assert_eq!((joined.cases().len(), joined.codes().len()), (2, 0));
}

#[test]
fn other_roots_are_not_junit_whatever_they_hold() {
    let wrapped = format!("<results>{}</results>", suite("<testcase name='t'/>"));
    for (xml, wanted) in [
        ("<coverage><class name='a'/></coverage>", "not_a_report"),
        ("<TestRun><FailedTests/>", "unsupported_format: its results are in CppUnit"),
        ("<robot/>", "unsupported_format: its results are in Robot Framework"),
        ("<Site><Testing><TestList/></Testing></Site>", "unsupported_format"),
        (&wrapped, "unsupported_format: its results are in an unknown format"),
    ] {
        assert!(refusal(xml).starts_with(wanted), "{xml}");
    }
    assert_eq!(read(suite("<testcase name='t'/>") + "<robot/>").codes()[0], "unsupported_format");
}

#[test]
fn a_case_counts_at_any_depth() {
    let read = read(suite("<group><testcase name='a'><testcase name='b'/></testcase></group>"));
    assert_eq!(read.cases(), ["P a", "P b"]);
}

#[test]
fn children_outrank_each_other_and_then_the_status() {
    for (attributes, children, wanted) in [
        ("", "<system-out>failure</system-out>", Passed),
        ("", "<skipped/><error/><failure></failure>", Failed),
        ("", "<error/><skipped/>", Errored),
        ("", "<aborted/>", Skipped),
        ("", "<ns:Failure/>", Failed),
        ("", "<rerunFailure/>", Failed),
        ("status='run'", "<failure/>", Failed),
        ("status='failed'", "<skipped/>", Failed),
        ("status='fatal'", "<skipped/>", Errored),
        ("status='FAILED'", "", Failed),
        ("status='error'", "", Errored),
        ("status='notrun'", "", Skipped),
        ("status='disabled'", "", Skipped),
        ("status='run' result='suppressed'", "", Skipped),
        ("status='run' result='completed'", "", Passed),
    ] {
        let xml = format!("<testcase name='t' {attributes}>{children}</testcase>");
        assert_eq!(read(&xml).report.cases[0].outcome(), wanted, "{xml}");
    }
}

#[test]
fn a_pass_after_failed_attempts_is_retried() {
    let read = read(suite(
        "<testcase name='a'><flakyFailure><stackTrace>why</stackTrace></flakyFailure></testcase>
         <testcase name='b'><flakyError/></testcase>
         <testcase name='c'><failure/><flakyFailure/></testcase>",
    ));
    assert_eq!(read.cases(), ["R a", "R b", "F c"]);
    assert_eq!(&*read.first_fault().details, "why");
}

#[test]
fn every_failure_of_a_case_is_kept() {
    let read = read(
        "<testcase name='t'><failure message='one&#10;two' type='E'/><error>three\r\nfour</error>
         </testcase>",
    );
    let faults = read.report.cases[0].deciding_faults();
    let said: Vec<_> = faults.map(|f| [&*f.kind, &f.message, &f.details]).collect();
    assert_eq!(said, [["E", "one\ntwo", ""], ["", "three", "three\nfour"]]);
}

#[test]
fn an_id_takes_the_first_useful_owner() {
    let read = read(
        "<testsuites name='all'><testsuite name='outer' hostname='runner-7'><testsuite name='inner'>
           <testcase classname=' a.B ' class='unused' name=' one '/>
           <testcase classname='' class='C' name='two'/>
           <testcase name='three'/>
         </testsuite><testcase name='four'/></testsuite><testcase name='five'/></testsuites>",
    );
    let wanted = ["P a.B::one", "P C::two", "P outer > inner::three", "P outer::four", "P five"];
    assert_eq!(read.cases(), wanted);
}

#[test]
fn the_time_is_the_outermost_that_is_declared() {
    let seconds = |root: &str, first: &str| {
        let xml = format!(
            "<testsuites {root}><testsuite {first}><testcase time='1'/><testcase time='0,5'/>
             </testsuite><testsuite><testcase time='2'/><testcase/></testsuite></testsuites>"
        );
        read(xml).report.seconds
    };
    assert_eq!(seconds("time='9'", "time='4'"), Some(9.0));
    assert_eq!(seconds("time='NaN'", "time='4'"), Some(6.0));
    assert_eq!(seconds("", ""), Some(3.5));
    assert_eq!(read("<testcase name='t'/>").report.seconds, None);
}

#[test]
fn a_header_never_counts_but_may_contradict() {
    let header = |counts: &str| {
        read(format!("<testsuite {counts}><testcase name='t'><error/></testcase></testsuite>"))
    };
    assert_eq!(header("tests='0' failures='0'").cases(), ["F t"]);
    assert_eq!(header("tests='9' failures='1'").codes(), [""; 0]);
    assert_eq!(header("failures='1' errors='1'").codes(), ["unexplained_failures"]);
    assert_eq!(header("failures='99999999999999999999999'").codes(), ["unexplained_failures"]);
}

#[test]
fn one_suites_failures_do_not_explain_anothers_header() {
    let read = read(
        "<testsuites><testsuite errors='1'/>
         <testsuite><testcase name='t'><failure/></testcase></testsuite></testsuites>",
    );
    assert_eq!(read.codes(), ["unexplained_failures"]);
}

#[test]
fn a_failure_outside_any_case_is_a_problem() {
    let read = read("<testsuite name='s'><error message='no db'/><testcase name='t'/></testsuite>");
    assert_eq!(read.codes(), ["suite_error"]);
    assert_eq!(read.report.problems[0].message, "suite \"s\" failed outside any test: no db");
}

#[test]
fn markup_inside_text_is_text() {
    let read = read(suite(
        "<!-- <testcase name='no'/> --><testcase name='t'>
         <system-out><![CDATA[<failure/></testcase>]]>&lt;error/&gt;</system-out></testcase>",
    ));
    assert_eq!(read.cases(), ["P t"]);
    assert!(read.is_green());
}

#[test]
fn long_text_keeps_both_ends_and_says_that_it_is_cut() {
    let long = format!("start {} end", "é".repeat(200_000));
    let read = read(format!("<testcase><failure message='{long}'>{long}</failure></testcase>"));
    let (message, details) = (&read.first_fault().message, &read.first_fault().details);
    assert!(message.len() < 5 << 10 && message.ends_with("bytes cut …]"));
    assert!(details.len() < 17 << 10 && details.contains("bytes cut …]"));
    assert!(details.starts_with("start é") && details.ends_with("é end"));
}

#[test]
fn a_case_that_passed_keeps_its_file_or_its_suites() {
    let read = read(
        "<testsuite file='a.js'><testcase name='a'/><testcase name='b' file='b.js'/></testsuite>",
    );
    let files = read.report.cases.iter().map(|case| &*read.report.scope(case).file);
    assert_eq!(files.collect::<Vec<_>>(), ["a.js", "b.js"]);
}

#[test]
fn a_status_that_is_no_pass_is_red_and_an_unknown_one_is_pointed_out() {
    for (status, outcome, codes) in [
        ("aborted", Errored, &["interrupted"][..]),
        ("Cancelled", Errored, &["interrupted"]),
        ("interrupted", Errored, &["interrupted"]),
        ("timed out", Errored, &[]),
        ("TIMED_OUT", Errored, &[]),
        ("fatal", Errored, &[]),
        ("f&#97;iled", Failed, &[]),
        ("Success", Passed, &[]),
        ("purple", Passed, &["unknown_status"]),
    ] {
        let read = read(format!("<testcase name='t' status='{status}'/>"));
        assert_eq!(read.report.cases[0].outcome(), outcome, "{status}");
        assert_eq!(read.codes(), codes, "{status}");
    }
}

#[test]
fn a_processing_instruction_ends_only_at_its_question_mark() {
    let inside = "<?note a > <!-- ?><testcase name='t'><failure/></testcase><!-- b -->";
    assert_eq!(read(suite(inside)).cases(), ["F t"]);
    assert_eq!(read("<?xml version='1.0'><testcase name='t'/>").cases(), ["P t"]);
}

#[test]
fn a_suite_without_cases_names_the_file_of_those_after_it() {
    let read = read(
        "<testsuites><testsuite file='a.js'/><testsuite><testcase name='1'/></testsuite>\
         <testsuite name='Root Suite' file='b.js'><testcase name='2'/></testsuite>\
         <testsuite><testcase name='3' file='undefined'/></testsuite>\
         <testsuite name='Root Suite'/><testsuite><testcase name='4'/></testsuite>\
         <testsuite file='c.js'/><testsuite file='d.js'><testcase name='5'/></testsuite>\
         <testsuite><testcase name='6'/></testsuite></testsuites>",
    );
    let files = read.report.cases.iter().map(|case| &*read.report.scope(case).file);
    assert_eq!(files.collect::<Vec<_>>(), ["a.js", "b.js", "b.js", "", "d.js", ""]);
}
