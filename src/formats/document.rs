//! Finding the reports in a file, among declarations, program output and XML of other kinds.

use memchr::{memchr, memchr3};

use super::builder::{Builder, Repair};
use super::error::Cause;
use super::format::{Format, Read, Start, name_at};
use super::lines::unread_xml;
use super::open_test_report;
use super::source::Source;
use super::table::FORMATS;
use super::xml::{Outside, Scanner, is_name_byte};
use crate::identity::failures_only_in;
use crate::model::{Case, Code, Ids, Level, Problem, Report};

#[derive(Debug)]
pub enum Document {
    /// A report, and the ids that its cases refer to.
    Report(Box<(Report, Ids)>),
    /// A sound file that is not read, and why not.
    Skipped(Problem),
}

/// What a file holds whose name does not tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ByContent {
    /// A report, or the start of one.
    Report,
    Nothing,
    Other,
}

#[derive(Default)]
struct Seen {
    anything: bool,
    root: bool,
    /// Plain text since the last root or declaration. After it, what looks like a tag is none.
    text: bool,
    /// Plain text anywhere.
    output: bool,
    /// A declaration that no element has followed yet.
    declaration: bool,
    /// The end of a case or suite whose start is lost.
    fragment: bool,
}

/// What was read in the formats that are not XML.
struct TextReport {
    builder: Builder,
    format: &'static str,
}

pub fn read_document(scanner: &mut Scanner) -> Result<Document, Cause> {
    let (mut builder, mut seen, mut text_report) = (Builder::new(), Seen::default(), None);
    while read_text(scanner.source(), &mut seen, &mut text_report)? {
        seen.anything = true;
        let ahead = scanner.source().look_ahead()?;
        let is_tag = !name_at(ahead).is_empty();
        let format = recognise(ahead, &seen);
        if is_cut_start(ahead) {
            return Err(Cause::CutOff("inside a tag"));
        } else if ahead.starts_with(b"<\0t\0e\0s\0t\0") {
            // PowerShell's `>>` adds UTF-16 to any file, and this is no mere output.
            return Err(Cause::Encoding("UTF-16 after UTF-8".into()));
        } else if ahead.starts_with(b"<?xml") {
            seen.fragment &= seen.root;
            (seen.text, seen.declaration) = (false, true);
            scanner.cdata_or_comment(&mut Outside)?;
        } else if let Some(Read::Xml(read)) = format.map(|format| format.read) {
            (seen.root, seen.text, seen.declaration) = (true, false, false);
            read(scanner, &mut builder)?;
        } else if !seen.text && (ahead.starts_with(b"<!--") || ahead.starts_with(b"<?")) {
            scanner.cdata_or_comment(&mut Outside)?;
        } else if !seen.text && ahead.to_ascii_uppercase().starts_with(b"<!DOCTYPE") {
            scanner.markup(&mut Outside)?;
        } else if !seen.text
            && !seen.root
            && is_tag
            && !is_confirmed(&text_report)
            && !is_location(ahead)
        {
            if let Some(format) = format {
                return Ok(Document::Skipped(unsupported(format.name)));
            }
            let skipped = search_other_xml(scanner, &mut seen, &mut text_report)?;
            if skipped.code != Code::NotAReport || !is_confirmed(&text_report) {
                return Ok(Document::Skipped(skipped));
            }
        } else {
            if let (Some(Format { name, .. }), false) = (format, seen.text) {
                let message =
                    format!("the report is followed by results in {name}, which are not read");
                builder.problem(Problem::new(Code::UnsupportedFormat, message));
            }
            let mut insides = FORMATS.iter().flat_map(|format| format.insides);
            seen.fragment |= insides.any(|inside| ahead.starts_with(inside.as_bytes()));
            seen.declaration &= !is_tag;
            (seen.text, seen.output) = (true, true);
            scanner.source().advance(1);
        }
        if seen.root && seen.fragment {
            return Err(Cause::Malformed("part of a report lies outside its root".into()));
        }
    }
    let text_report = text_report.filter(|report| report.builder.is_confirmed());
    if seen.declaration {
        return Err(Cause::CutOff("after an XML declaration"));
    } else if seen.root {
        if let Some(problem) = text_report.and_then(|text| failure_in_output(text, &builder)) {
            builder.problem_unless_known(problem);
        }
        let repairs = [
            (seen.output, Repair::Output),
            (scanner.repaired, Repair::Escaping),
            (scanner.source().has_controls(), Repair::Controls),
        ];
        repairs.into_iter().filter(|(was, _)| *was).for_each(|(_, what)| builder.repaired(what));
    } else if let Some(text_report) = text_report {
        let unread = builder.finish().0.problems;
        builder = text_report.builder;
        unread.into_iter().for_each(|problem| builder.problem(problem));
        if seen.fragment {
            builder.problem_unless_known(unread_xml());
        }
    } else {
        return Err(if seen.anything || seen.output { Cause::NotAReport } else { Cause::Empty });
    }
    if scanner.source().has_foreign_end() {
        // A failure in there would pass for a program's output.
        return Err(Cause::Encoding("UTF-16 that ends in other bytes".into()));
    } else if scanner.source().bad_encoding() {
        builder.repaired(Repair::Encoding);
    }
    Ok(Document::Report(Box::new(builder.finish())))
}

/// Reads up to the first sure sign of a report that is not XML.
pub fn search_for_report(scanner: &mut Scanner) -> Result<ByContent, Cause> {
    let mut seen = Seen::default();
    let mut report = Some(TextReport { builder: Builder::for_search(), format: "" });
    while read_text(scanner.source(), &mut seen, &mut report)? {
        if !seen.output && recognise(scanner.source().look_ahead()?, &seen).is_some() {
            return Ok(ByContent::Report);
        }
        seen.anything = true;
        scanner.source().advance(1);
    }
    Ok(if seen.anything || seen.output { ByContent::Other } else { ByContent::Nothing })
}

fn is_confirmed(report: &Option<TextReport>) -> bool {
    report.as_ref().is_some_and(|report| report.builder.is_confirmed())
}

/// Beside an XML report, the rest is the runner's console. It matters only if it shows more.
fn failure_in_output(TextReport { builder, format }: TextReport, xml: &Builder) -> Option<Problem> {
    let (report, ids) = builder.finish();
    let new_failures = failures_only_in(
        (&report, |case: &Case| case.name(&ids)),
        (std::iter::once(&xml.report), |case: &Case| case.name(&xml.ids)),
    );
    let is_new = |problem: &Problem| problem.level == Level::Deny && !xml.has_problem(problem.code);
    let shows_more = report.problems.iter().any(is_new) || !new_failures.is_empty();
    let message =
        format!("the output around the XML shows a failure in {format} that the XML does not");
    shows_more.then(|| Problem::new(Code::UnexplainedFailures, message))
}

/// Moves to the next `<`, and says whether there is one. A report on the way is read.
fn read_text(
    source: &mut Source,
    seen: &mut Seen,
    report: &mut Option<TextReport>,
) -> Result<bool, Cause> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    loop {
        let ahead = source.look_ahead()?;
        // Reports that were joined into one file keep their byte order marks.
        if ahead.starts_with(MARK) {
            source.advance(MARK.len());
            continue;
        }
        let format = ahead.first().filter(|first| !b"<\n\r".contains(first));
        if let Some(Format { read: Read::Text(read), name, .. }) =
            format.and_then(|_| recognise(ahead, seen))
        {
            let new = || TextReport { builder: Builder::new(), format: name };
            read(source, &mut report.get_or_insert_with(new).builder, FORMATS)?;
            seen.output = true;
            seen.text = !is_confirmed(report);
            continue;
        }
        let blank = |byte: &u8| byte.is_ascii_whitespace() || MARK.contains(byte);
        let mut is_text = false;
        let see = |text: &[u8]| is_text = is_text || !text.iter().all(blank);
        let next = source.until(|text| memchr3(b'<', b'\n', b'\r', text), see)?;
        (seen.text, seen.output) = (seen.text || is_text, seen.output || is_text);
        match next {
            Some(b'\n' | b'\r') => source.advance(1),
            other => return Ok(other.is_some()),
        }
    }
}

fn recognise(text: &[u8], seen: &Seen) -> Option<&'static Format> {
    let start = Start::new(text, seen.text && !seen.root);
    FORMATS.iter().find(|format| (format.is_start)(&start))
}

/// Whether the file ends in what can be the first bytes of another report.
fn is_cut_start(ahead: &[u8]) -> bool {
    let openings = FORMATS.iter().flat_map(|format| format.openings);
    openings.chain(&["<?xml", "<!--"]).any(|opening| opening.as_bytes().starts_with(ahead))
}

/// A warning may start like a tag, as in `<string>:1: DeprecationWarning`.
fn is_location(ahead: &[u8]) -> bool {
    memchr(b'>', ahead).is_some_and(|end| ahead.get(end + 1) == Some(&b':'))
}

fn unsupported(format: &str) -> Problem {
    let message = format!("its results are in {format}, which cannot be read");
    Problem::new(Code::UnsupportedFormat, message)
}

/// Looks from an unknown tag to the end of the file for anything like a test case, which may have
/// failed, and says why the XML is not read. The tag may be only a program's output, so a report in
/// lines is read on the way, except inside a root that a declaration shows to be XML.
fn search_other_xml(
    scanner: &mut Scanner,
    seen: &mut Seen,
    report: &mut Option<TextReport>,
) -> Result<Problem, Cause> {
    // The last two are in Jenkins's own results, and in CTest's.
    const CASES: [&[u8]; 4] = [b"testcase", b"test-case", b"failedSince", b"TestList"];
    let mut is_inside = std::mem::take(&mut seen.declaration);
    let mut open_test_failures: Option<Vec<_>> = None;
    let root =
        scanner.source().look_ahead()?.iter().skip(1).take_while(|byte| is_name_byte(**byte));
    let root: Vec<u8> = root.copied().collect();
    // Further in, an open test report is only quoted.
    let mut is_at_root = true;
    loop {
        let ahead = scanner.source().look_ahead()?;
        let name = name_at(ahead);
        if CASES.iter().any(|case| name.eq_ignore_ascii_case(case)) {
            return Ok(unsupported(
                "an unknown format (the root is not <testsuites> or <testsuite>, in lower case)",
            ));
        } else if is_at_root && open_test_report::is_start(&Start::new(ahead, false)) {
            open_test_failures.get_or_insert_default().extend(open_test_report::read(scanner)?);
            is_inside = false;
        } else {
            is_at_root = open_test_failures.is_some();
            let after_root = ahead.strip_prefix(b"</").and_then(|name| name.strip_prefix(&*root));
            is_inside &= !after_root.is_some_and(|rest| rest.starts_with(b">"));
            scanner.source().advance(1);
        }
        let has_tag = if is_inside {
            scanner.source().until(|text| memchr(b'<', text), |_| {})?.is_some()
        } else {
            read_text(scanner.source(), seen, report)?
        };
        if !has_tag {
            let other_xml = || Problem::new(Code::NotAReport, "this XML holds no test results");
            return Ok(open_test_failures.map_or_else(other_xml, open_test_report::problem));
        }
    }
}
