//! Text as a stream of lines, for the formats that are written in them.

use memchr::{memchr_iter, memchr2};

use super::builder::Builder;
use super::error::{Cause, LONGEST};
use super::format::{Format, Read, Start};
use super::source::Source;
use crate::model::{Code, Problem};

pub fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr2(b'\n', b'\r', text).unwrap_or(text.len())]
}

/// Whether an XML report starts in the first line of `text`.
pub fn starts_xml_report(text: &[u8], formats: &[Format]) -> bool {
    let line = first_line(text);
    let indent = line.len() - line.trim_ascii_start().len();
    memchr_iter(b'<', line).any(|at| {
        // The roots of refused formats are common words, as in `List<TestResult>`.
        let follows_text = at > indent;
        let start = Start::new(&line[at..], follows_text);
        let mut formats = formats.iter().filter(|format| (format.is_start)(&start));
        formats.any(|format| !follows_text || matches!(format.read, Read::Xml(_)))
    })
}

/// For a line that is no part of the format. Failures in another report must not be lost in it.
pub fn check_for_xml_report(line: &str, formats: &[Format], builder: &mut Builder) {
    if starts_xml_report(line.as_bytes(), formats) {
        builder.problem_unless_known(unread_xml());
    }
}

pub fn unread_xml() -> Problem {
    let message = "an XML report lies among its lines, and is not read: give each its own file";
    Problem::new(Code::UnsupportedFormat, message)
}

pub struct Lines<'s, 'a> {
    source: &'s mut Source<'a>,
    line: Vec<u8>,
}

pub struct Line<'l> {
    /// Without its line end.
    pub text: &'l str,
    /// The file ends with it, and has no line end.
    pub is_unended: bool,
}

impl<'s, 'a> Lines<'s, 'a> {
    pub fn new(source: &'s mut Source<'a>) -> Self {
        Self { source, line: Vec::new() }
    }

    /// The first bytes from the next line on, which stay unread. Empty at the end of the file.
    pub fn ahead(&mut self) -> Result<&[u8], Cause> {
        Ok(self.source.look_ahead()?)
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Cause> {
        self.line.clear();
        let is_unended = loop {
            let ahead = self.source.peek(1)?;
            let end = memchr2(b'\n', b'\r', ahead);
            let length = end.unwrap_or(ahead.len());
            if self.line.len() + length > LONGEST {
                return Err(Cause::TooLong("line"));
            }
            self.line.extend_from_slice(&ahead[..length]);
            self.source.advance(length);
            if end.is_some() || length == 0 {
                break end.is_none();
            }
        };
        let line_end = match self.source.peek(2)? {
            [b'\r', b'\n', ..] => 2,
            ahead => ahead.len().min(1),
        };
        self.source.advance(line_end);
        let text = simdutf8::basic::from_utf8(&self.line).unwrap_or_default();
        let text = text.trim_start_matches('\u{feff}');
        Ok((!is_unended || !self.line.is_empty()).then_some(Line { text, is_unended }))
    }
}
