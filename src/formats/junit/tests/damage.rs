//! Files that are not well-formed: what is read all the same, and what is refused.

use std::io::{self, Read};

use super::{read, refusal, suite, try_read};

const CASE: &str = "<testcase name='t'/>";

#[test]
fn slips_in_text_are_repaired() {
    for (raw, wanted) in [
        (&b"a & b"[..], "a & b"),
        (b"a &nope; b", "a &nope; b"),
        (b"1 < 2", "1 < 2"),
        (b"\x1b[31mred\x1b[0m", "red"),
        (b"&#27;[31mred&#x1B;[0m", "red"),
        (b"a\0b", "ab"),
        (b"caf\xe9", "caf\u{fffd}"),
    ] {
        let parts = [b"<testcase><failure message='", raw, b"'>", raw, b"</failure></testcase>"];
        let read = read(parts.concat());
        assert_eq!([&*read.first_fault().message, &read.first_fault().details], [wanted; 2]);
        assert_eq!(read.codes(), ["repaired"], "{wanted}");
    }
}

#[test]
fn the_byte_order_mark_or_else_the_declaration_gives_the_encoding() {
    let declared = |before: &str, encoding: &str, name: &[u8]| {
        let start = format!("{before}<?xml version='1.0' encoding='{encoding}'?><testcase name='");
        read([start.as_bytes(), name, b"'/>"].concat()).outline()
    };
    assert_eq!(declared("", "ISO-8859-1", b"caf\xe9"), "P café");
    assert_eq!(declared("\r\n", "Shift_JIS", b"\x8e\x8e\x8c\xb1"), "P 試験");
    assert_eq!(declared("", "utf-16", "café".as_bytes()), "P café");
    assert_eq!(declared("\u{feff}", "no-such", "café".as_bytes()), "P café");
    let quoted = "<![CDATA[<?xml version='1.0' encoding='no-such'?>]]>";
    let case = format!("<testcase name='é'><system-out>{quoted}</system-out></testcase>");
    assert_eq!(read(case).outline(), "P é");
}

#[test]
fn invalid_bytes_are_replaced_wherever_a_chunk_ends() {
    let xml = b"<testcase name='\xe8\xa9 \xe8\xa9\xa6\xff'/>";
    for chunk in 1..xml.len() {
        assert_eq!(try_read(xml, chunk).unwrap().outline(), "P \u{fffd} 試\u{fffd}, repaired");
    }
}

#[test]
fn program_output_around_the_report_is_passed_over() {
    let read = read(format!("Running <main> in 1 < 2 s\n{}\nDone. <b>bye</b>\n", suite(CASE)));
    assert_eq!(read.cases(), ["P t"]);
    assert_eq!(read.codes(), ["repaired"]);
}

#[test]
fn each_refusal_names_its_cause() {
    let sound = suite(CASE);
    for (xml, wanted) in [
        (" \n".to_owned(), "the file is empty"),
        ("{\"tests\": 1}".to_owned(), "the file is not a test report"),
        (format!("<testsuite>{CASE}"), "cut off inside an open element"),
        ("<testsuite><testcase na".to_owned(), "cut off inside a tag"),
        ("<testsuite><![CDATA[a".to_owned(), "cut off inside a CDATA section"),
        (format!("{sound}<?xml version='1.0'?>"), "cut off after an XML declaration"),
        (format!("{sound}<testsu"), "cut off inside a tag"),
        (format!("{sound}<failure/></testcase>"), "part of a report lies outside its root"),
        (suite("<testcase name='a' name='b'/>"), "one attribute has two values"),
        (suite("<testcase name='a'b'><failure message='c'd'/>"), "quotes do not pair up"),
        (suite("<testcase>< failure/></testcase>"), "a `<` starts no tag"),
    ] {
        let message = refusal(&xml);
        assert!(message.contains(wanted), "{xml}: {message}");
    }
}

#[test]
fn a_refusal_gives_the_position() {
    assert_eq!(
        refusal("<testsuite>\n  <testcase>\n</testsuite>"),
        "line 3, column 13: mismatched tags: <testcase> is closed by </testsuite>"
    );
}

#[test]
fn entities_of_a_dtd_are_never_expanded() {
    let with = |inside: &str| format!("<!DOCTYPE x [<!ENTITY e '<failure/>'>]>{}", suite(inside));
    assert_eq!(read(with("<testcase name='&e;'/>")).cases(), ["P &e;"]);
    assert!(refusal(with("<testcase name='t'>&e;</testcase>")).contains("never expanded"));
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| "<testsuite>".repeat(depth) + &"</testsuite>".repeat(depth);
    assert!(read(nested(1000)).cases().is_empty());
    assert!(refusal(nested(1001)).contains("more than 1,000 levels"));
}

#[test]
fn an_endless_tag_is_refused() {
    let mut endless = b"<testsuite name='".chain(io::repeat(b'x'));
    let message = crate::formats::read(&mut endless).unwrap_err().to_string();
    assert!(message.contains("larger than 64 MiB"), "{message}");
}
