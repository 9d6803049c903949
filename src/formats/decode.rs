//! Bytes to valid UTF-8, a chunk at a time, by the file's byte order mark or XML declaration.
//!
//! encoding_rs_io is not used, since it would copy all UTF-8 and not tell of the bytes it replaced.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::events::Event;

use super::error::Cause;
use crate::text::brief;

/// How much of the file's start decides its encoding.
const HEAD: usize = 16 << 10;
/// The room ahead of a chunk's text, for what is left of the chunk before it.
pub const MARGIN: usize = 128;

pub struct Decoder<'a> {
    /// After a margin, so that it can serve as a chunk.
    head: Cursor<Vec<u8>>,
    /// `None` once it has ended.
    rest: Option<&'a mut (dyn Read + Send)>,
    /// How many bytes are read at a time.
    pub chunk: usize,
    decoder: encoding_rs::Decoder,
    pub finished: bool,
    /// Some bytes were not valid in the encoding, and became replacement characters.
    pub repaired: bool,
    /// The text so far is UTF-16, and its last character is not ASCII. A report ends in a sign or a line
    /// end, while UTF-8 that was added to it reads as letters of other scripts.
    pub has_foreign_end: bool,
}

/// The start of a file, after a margin.
pub struct Head(Vec<u8>);

impl Head {
    pub fn read(input: &mut dyn Read) -> io::Result<Self> {
        let mut head = vec![0; MARGIN + HEAD];
        let mut end = MARGIN;
        while end < head.len() {
            match read_some(input, &mut head[end..])? {
                0 => head.truncate(end),
                more => end += more,
            }
        }
        Ok(Self(head))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[MARGIN..]
    }
}

impl<'a> Decoder<'a> {
    pub fn new(
        Head(mut head): Head,
        rest: &'a mut (dyn Read + Send),
        chunk: usize,
    ) -> Result<Self, Cause> {
        let rest = (head.len() == MARGIN + HEAD).then_some(rest);
        let (encoding, mark_length) = encoding_of(&head[MARGIN..])?;
        let decoder = encoding.new_decoder_without_bom_handling();
        head.drain(MARGIN..MARGIN + mark_length);
        let mut head = Cursor::new(head);
        head.set_position(MARGIN as u64);
        Ok(Self {
            head,
            rest,
            chunk,
            decoder,
            finished: false,
            repaired: false,
            has_foreign_end: false,
        })
    }

    /// Writes more text into `buffer` after the margin, growing it as needed. Returns the text's
    /// end, which is the margin's only when the input has ended.
    pub fn fill(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        // A small file is its own only chunk.
        let is_untouched = !self.finished && self.head.position() == MARGIN as u64;
        if is_untouched && self.rest.is_none() && self.head.get_ref().len() <= self.chunk {
            *buffer = std::mem::take(self.head.get_mut());
            self.finished = true;
            return Ok(self.convert(buffer, buffer.len()));
        }
        while !self.finished {
            grow(buffer, MARGIN + self.chunk);
            let read = self.read(&mut buffer[MARGIN..MARGIN + self.chunk])?;
            self.finished = read == 0;
            let end = self.convert(buffer, MARGIN + read);
            if end > MARGIN {
                return Ok(end);
            }
        }
        grow(buffer, MARGIN);
        Ok(MARGIN)
    }

    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match (self.head.read(into)?, &mut self.rest) {
            (0, Some(rest)) => read_some(*rest, into),
            (read, _) => Ok(read),
        }
    }

    /// Replaces the bytes from the margin to `end` by their UTF-8, and returns the new end.
    fn convert(&mut self, buffer: &mut Vec<u8>, end: usize) -> usize {
        // The decoder would only check valid UTF-8 and copy it, so that stays where it was read. It
        // answers `None` here while it holds the start of a character from the last chunk.
        let is_between_characters = self.decoder.latin1_byte_compatible_up_to(&[]).is_some();
        let mut start = MARGIN;
        if self.decoder.encoding() == UTF_8 && is_between_characters {
            start += Encoding::utf8_valid_up_to(&buffer[MARGIN..end]);
        }
        let rest = buffer[start..end].to_vec();
        grow(buffer, start + self.decoder.max_utf8_buffer_length(rest.len()).unwrap_or(0));
        let (_, _, written, replaced) =
            self.decoder.decode_to_utf8(&rest, &mut buffer[start..], self.finished);
        self.repaired |= replaced;
        if let Some(last) = buffer[start..start + written].last() {
            let is_utf_16 = [UTF_16LE, UTF_16BE].contains(&self.decoder.encoding());
            self.has_foreign_end = is_utf_16 && !last.is_ascii();
        }
        start + written
    }
}

fn grow(buffer: &mut Vec<u8>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, 0);
    }
}

fn read_some(input: &mut dyn Read, into: &mut [u8]) -> io::Result<usize> {
    loop {
        match input.read(into) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// The encoding of a file that starts with `head`, and the length of its byte order mark.
fn encoding_of(head: &[u8]) -> Result<(&'static Encoding, usize), Cause> {
    // Read as anything else, these would look like a file that is no report, and be passed over.
    let unreadable = match head {
        [0xff, 0xfe, 0, 0, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=255, 0, 0, 0, 1..=255, ..]
        | [0, 0, 0, 1..=255, 0, ..] => "UTF-32",
        [1..=127, 0, 1..=255, 0, ..] | [0, 1..=127, 0, 1..=255, ..] => {
            "UTF-16 without a byte order mark"
        }
        _ => return Encoding::for_bom(head).map_or_else(|| Ok((declared_encoding(head)?, 0)), Ok),
    };
    Err(Cause::Encoding(unreadable.into()))
}

/// Only a declaration that starts the file counts. A later one may be quoted in a test's output.
fn declared_encoding(head: &[u8]) -> Result<&'static Encoding, Cause> {
    let mut reader = quick_xml::Reader::from_reader(head.trim_ascii_start());
    let Ok(Event::Decl(declaration)) = reader.read_event() else { return Ok(UTF_8) };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(UTF_8) };
    // Browsers, whose names these are, take ASCII for Windows-1252, in which no byte is invalid.
    if label.to_ascii_lowercase().ends_with("ascii") {
        return Ok(UTF_8);
    }
    // .NET declares UTF-16 in files that it saves as UTF-8. A declaration that was legible as ASCII
    // is not in UTF-16, which `output_encoding` turns into UTF-8.
    Encoding::for_label_no_replacement(label.as_bytes())
        .map(Encoding::output_encoding)
        .ok_or_else(|| Cause::Encoding(format!("declared as \"{}\"", brief(&label))))
}
