//! Finding the reports in a file, among declarations, program output and XML of other kinds.

use memchr::memchr;

use super::builder::{Builder, Repair};
use super::error::Cause;
use super::format::{Format, Start};
use super::source::Source;
use super::xml::{Outside, Scanner, is_name_byte, is_name_start};
use crate::model::{Code, Ids, Problem, Report};

#[derive(Debug)]
pub enum Document {
    /// A report, and the ids that its cases refer to.
    Report(Box<(Report, Ids)>),
    /// A sound file that is not read, and why not.
    Skipped(Problem),
}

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

pub fn read_document(scanner: &mut Scanner, formats: &[Format]) -> Result<Document, Cause> {
    let mut builder = Builder::new();
    let mut seen = Seen::default();
    // A format that is not XML can only be recognised at the start of the file.
    let ahead = look_ahead(scanner.source())?;
    if let Some(read) = recognise(formats, ahead, &seen).and_then(|format| format.read) {
        seen.root = true;
        read(scanner, &mut builder)?;
    }
    while skip_text(scanner.source(), &mut seen, &mut builder)? {
        seen.anything = true;
        let ahead = look_ahead(scanner.source())?;
        let is_tag = !name_at(ahead).is_empty();
        let format = recognise(formats, ahead, &seen);
        if is_cut_start(formats, ahead) {
            return Err(Cause::CutOff("inside a tag"));
        } else if ahead.starts_with(b"<?xml") {
            seen.fragment &= seen.root;
            (seen.text, seen.declaration) = (false, true);
            scanner.cdata_or_comment(&mut Outside)?;
        } else if let Some(read) = format.and_then(|format| format.read) {
            (seen.root, seen.text, seen.declaration) = (true, false, false);
            read(scanner, &mut builder)?;
        } else if !seen.text && (ahead.starts_with(b"<!--") || ahead.starts_with(b"<?")) {
            scanner.cdata_or_comment(&mut Outside)?;
        } else if !seen.text && ahead.to_ascii_uppercase().starts_with(b"<!DOCTYPE") {
            scanner.markup(&mut Outside)?;
        } else if !seen.text && !seen.root && is_tag {
            return match format {
                Some(format) => Ok(unsupported(format.name)),
                None => search_for_cases(scanner.source()),
            };
        } else {
            if let (Some(Format { name, .. }), false) = (format, seen.text) {
                let message =
                    format!("the report is followed by results in {name}, which are not read");
                builder.problem(Problem::new(Code::UnsupportedFormat, message));
            }
            let mut insides = formats.iter().flat_map(|format| format.insides);
            seen.fragment |= insides.any(|inside| ahead.starts_with(inside.as_bytes()));
            seen.declaration &= !is_tag;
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
        if scanner.repaired {
            builder.repaired(Repair::Escaping);
        }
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

fn look_ahead<'s>(source: &'s mut Source) -> Result<&'s [u8], Cause> {
    let ahead = source.peek(LOOK_AHEAD)?;
    Ok(&ahead[..ahead.len().min(LOOK_AHEAD)])
}

fn recognise<'f>(formats: &'f [Format], text: &[u8], seen: &Seen) -> Option<&'f Format> {
    let start = Start { text, root: name_at(text), follows_only_output: seen.text && !seen.root };
    formats.iter().find(|format| (format.is_start)(&start))
}

/// Whether the file ends in what can be the first bytes of another report.
fn is_cut_start(formats: &[Format], ahead: &[u8]) -> bool {
    let openings = formats.iter().flat_map(|format| format.openings);
    openings.chain(&["<?xml", "<!--"]).any(|opening| opening.as_bytes().starts_with(ahead))
}

fn unsupported(format: &str) -> Document {
    let message = format!("its results are in {format}, which cannot be read");
    Document::Skipped(Problem::new(Code::UnsupportedFormat, message))
}

/// Looks through XML with an unknown root for anything like a test case, which may have failed.
fn search_for_cases(source: &mut Source) -> Result<Document, Cause> {
    while source.until(|text| memchr(b'<', text), |_| {})?.is_some() {
        let name = name_at(look_ahead(source)?);
        // The last two are in Jenkins's own results, and in CTest's.
        let cases = [&b"testcase"[..], b"test-case", b"failedSince", b"TestList"];
        if cases.iter().any(|case| name.eq_ignore_ascii_case(case)) {
            return Ok(unsupported(
                "an unknown format (the root is not <testsuites> or <testsuite>, in lower case)",
            ));
        }
        source.advance(1);
    }
    Ok(Document::Skipped(Problem::new(Code::NotAReport, "this XML holds no test results")))
}
