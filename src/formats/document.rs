//! What lies around the roots: declarations, program output, and XML that is not JUnit.

use memchr::memchr;

use super::Document;
use crate::formats::error::Cause;
use crate::formats::junit::reader::{Builder, Repair};
use crate::formats::source::Source;
use crate::formats::xml::scan::Scanner;
use crate::formats::xml::tag::{is_name_byte, is_name_start};

/// Enough to see a tag's name, and the namespace that may follow it.
const LOOK_AHEAD: usize = 96;

#[derive(Default)]
struct Seen {
    anything: bool,
    root: bool,
    /// Plain text since the last root or declaration. After it, what looks like a tag is none.
    text: bool,
    /// A declaration that no element has followed yet.
    declaration: bool,
    /// The end of a case or suite whose start is lost.
    fragment: bool,
}

pub fn read_document(scanner: &mut Scanner) -> Result<Document, Cause> {
    let mut builder = Builder::new();
    let mut seen = Seen::default();
    while skip_text(scanner.source(), &mut seen, &mut builder)? {
        seen.anything = true;
        let ahead = scanner.source().peek(LOOK_AHEAD)?;
        let ahead = &ahead[..ahead.len().min(LOOK_AHEAD)];
        let name = name_at(ahead);
        let format = other_format(name, ahead);
        if is_cut_root(ahead) {
            return Err(Cause::CutOff("inside a tag"));
        } else if ahead.starts_with(b"<?xml") {
            seen.fragment &= seen.root;
            (seen.text, seen.declaration) = (false, true);
            scanner.cdata_or_comment(&mut builder)?;
        } else if format.is_none() && starts_root(name, &seen) {
            (seen.root, seen.text, seen.declaration) = (true, false, false);
            scanner.root(&mut builder)?;
        } else if !seen.text && (ahead.starts_with(b"<!--") || ahead.starts_with(b"<?")) {
            scanner.cdata_or_comment(&mut builder)?;
        } else if !seen.text && ahead.to_ascii_uppercase().starts_with(b"<!DOCTYPE") {
            scanner.markup(&mut builder)?;
        } else if !seen.text && !seen.root && !name.is_empty() {
            return match format {
                Some(format) => Ok(Document::Unsupported(format)),
                None => search_for_cases(scanner.source()),
            };
        } else {
            if let (Some(format), false) = (format, seen.text) {
                builder.other_format(format);
            }
            let fragments = [&b"</testcase"[..], b"</testsuite", b"<failure"];
            seen.fragment |= fragments.iter().any(|start| ahead.starts_with(start));
            seen.declaration &= name.is_empty();
            seen.text = true;
            builder.repaired(Repair::Output);
            scanner.source().advance(1);
        }
        if seen.root && seen.fragment {
            return Err(Cause::Malformed("part of a report lies outside its root".into()));
        }
    }
    if seen.declaration {
        Err(Cause::CutOff("after an XML declaration"))
    } else if seen.root {
        let source = scanner.source();
        if source.bad_encoding() {
            builder.repaired(Repair::Encoding);
        }
        if source.has_controls() {
            builder.repaired(Repair::Controls);
        }
        Ok(Document::Report(Box::new(builder.finish())))
    } else if seen.anything || seen.text {
        Err(Cause::NotXml)
    } else {
        Err(Cause::Empty)
    }
}

/// Moves to the next `<`, and says whether there is one.
fn skip_text(source: &mut Source, seen: &mut Seen, builder: &mut Builder) -> Result<bool, Cause> {
    // Reports that were joined into one file keep their byte order marks.
    let blank = |b: &u8| b.is_ascii_whitespace() || "\u{feff}".as_bytes().contains(b);
    let mut text = false;
    let next = source.until(|all| memchr(b'<', all), |s| text = text || !s.iter().all(blank))?;
    if text {
        seen.text = true;
        builder.repaired(Repair::Output);
    }
    Ok(next.is_some())
}

/// The name of the tag that starts `ahead`, without its prefix. Empty if no tag does.
fn name_at(ahead: &[u8]) -> &[u8] {
    match ahead {
        [b'<', name @ ..] if name.first().copied().is_some_and(is_name_start) => {
            let length = name.iter().take_while(|b| is_name_byte(**b)).count();
            name[..length].rsplit(|b| *b == b':').next().unwrap_or(&[])
        }
        _ => &[],
    }
}

fn starts_root(name: &[u8], seen: &Seen) -> bool {
    match name {
        b"testsuites" | b"testsuite" => true,
        b"testrun" | b"testcase" => seen.root || !seen.text,
        _ => false,
    }
}

/// Whether the file ends in what can be the first bytes of another report.
fn is_cut_root(ahead: &[u8]) -> bool {
    let starts = [&b"<testsuite"[..], b"<testcase", b"<testrun", b"<?xml", b"<!--"];
    starts.iter().any(|start| start.starts_with(ahead))
}

/// The format of test results, other than JUnit, that has this root.
fn other_format(root: &[u8], ahead: &[u8]) -> Option<&'static str> {
    Some(match root {
        b"TestRun" => "TRX or CppUnit",
        b"test-run" | b"test-results" => "NUnit",
        b"assemblies" | b"assembly" if !contains(ahead, b"xmlns") => "xUnit.net",
        b"testng-results" => "TestNG",
        b"TestLog" | b"TestResult" => "Boost.Test",
        b"Catch" | b"Catch2TestRun" => "Catch2",
        b"doctest" => "doctest",
        b"TestCase" => "Qt Test",
        b"CUNIT_TEST_RUN_REPORT" => "CUnit",
        b"unittest-results" => "UnitTest++",
        b"gtester" => "GLib gtester",
        b"robot" => "Robot Framework",
        b"test-suite" => "Allure",
        b"testsuites" if contains(ahead, b"check.sourceforge.net") => "Check",
        _ => return None,
    })
}

fn contains(text: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(text, part).is_some()
}

/// Looks through XML with an unknown root for anything like a test case, which may have failed.
fn search_for_cases(source: &mut Source) -> Result<Document, Cause> {
    while source.until(|text| memchr(b'<', text), |_| {})?.is_some() {
        let ahead = source.peek(LOOK_AHEAD)?;
        let name = name_at(&ahead[..ahead.len().min(LOOK_AHEAD)]);
        // The last two are in Jenkins's own results, and in CTest's.
        let cases = [&b"testcase"[..], b"test-case", b"failedSince", b"TestList"];
        if cases.iter().any(|case| name.eq_ignore_ascii_case(case)) {
            return Ok(Document::Unsupported(
                "an unknown format (the root is not <testsuites> or <testsuite>, in lower case)",
            ));
        }
        source.advance(1);
    }
    Ok(Document::Unrelated)
}
