//! Text as a stream of lines, for the formats that are written in them.

use memchr::memchr;

use super::error::{Cause, LONGEST};
use super::source::Source;

/// Enough of a line to tell what kind it is.
const START: usize = 96;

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
        let ahead = self.source.peek(START)?;
        Ok(&ahead[..ahead.len().min(START)])
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Cause> {
        self.line.clear();
        let is_unended = loop {
            let ahead = self.source.peek(1)?;
            let end = memchr(b'\n', ahead);
            let length = end.unwrap_or(ahead.len());
            if self.line.len() + length > LONGEST {
                return Err(Cause::TooLong("line"));
            }
            self.line.extend_from_slice(&ahead[..length]);
            self.source.advance(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                break end.is_none();
            }
        };
        let text = simdutf8::basic::from_utf8(&self.line).unwrap_or_default();
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
        Ok((!is_unended || !self.line.is_empty()).then_some(Line { text, is_unended }))
    }
}
