//! Bytes in any encoding to valid UTF-8, a chunk at a time.
//!
//! Declarations are often wrong, so the bytes have the last word. Nearly every report is UTF-8,
//! which is checked where it was read and never copied.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::memmem;

/// How much of the file's start decides its encoding.
const HEAD: usize = 16 << 10;
/// The room ahead of a chunk's text, for what is left of the chunk before it.
pub const MARGIN: usize = 128;

enum Scheme {
    /// UTF-8, in which a byte that is not UTF-8 is read as Latin-1. This also reads Latin-1,
    /// whose text is next to never valid UTF-8 by chance.
    Utf8 {
        latin1_declared: bool,
    },
    Utf32(fn([u8; 4]) -> u32),
    Other(encoding_rs::Decoder),
}

pub struct Decoder<'a> {
    /// After a margin, so that it can serve as a chunk.
    head: Cursor<Vec<u8>>,
    /// `None` once it has ended.
    rest: Option<&'a mut (dyn Read + Send)>,
    /// How many bytes are read at a time.
    pub chunk: usize,
    scheme: Scheme,
    /// The start of a character that the last chunk ended in.
    carry: Vec<u8>,
    pub finished: bool,
    /// The bytes were not what they claimed to be.
    pub repaired: bool,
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
    pub fn new(Head(mut head): Head, rest: &'a mut (dyn Read + Send), chunk: usize) -> Self {
        let rest = (head.len() == MARGIN + HEAD).then_some(rest);
        let (scheme, bom) = sniff(&head[MARGIN..]);
        head.drain(MARGIN..MARGIN + bom);
        let mut head = Cursor::new(head);
        head.set_position(MARGIN as u64);
        Self { head, rest, chunk, scheme, carry: Vec::new(), finished: false, repaired: false }
    }

    /// Writes more text into `buffer` after the margin, growing it as needed. Returns the text's
    /// end, which is the margin's only when the input has ended.
    pub fn fill(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let is_untouched = !self.finished && self.head.position() == MARGIN as u64;
        if is_untouched && self.rest.is_none() && self.head.get_ref().len() <= self.chunk {
            *buffer = std::mem::take(self.head.get_mut());
            self.finished = true;
            return Ok(self.convert(buffer, buffer.len()));
        }
        grow(buffer, MARGIN);
        while !self.finished {
            let start = MARGIN + self.carry.len();
            grow(buffer, start + self.chunk);
            buffer[MARGIN..start].copy_from_slice(&self.carry);
            self.carry.clear();
            let read = self.read(&mut buffer[start..start + self.chunk])?;
            self.finished = read == 0;
            let end = self.convert(buffer, start + read);
            if end > MARGIN {
                return Ok(end);
            }
        }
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
        let mut raw = &buffer[MARGIN..end];
        let mut text = String::new();
        match &mut self.scheme {
            Scheme::Utf8 { latin1_declared } => {
                if !self.finished {
                    let (whole, unfinished) = raw.split_at(raw.len() - unfinished_utf8(raw));
                    self.carry.extend(unfinished);
                    raw = whole;
                }
                if Encoding::utf8_valid_up_to(raw) == raw.len() {
                    return MARGIN + raw.len();
                }
                self.repaired |= !*latin1_declared;
                for piece in raw.utf8_chunks() {
                    text.push_str(piece.valid());
                    text.push_str(&WINDOWS_1252.decode_without_bom_handling(piece.invalid()).0);
                }
            }
            Scheme::Utf32(number) => {
                let (units, unfinished) = raw.as_chunks();
                self.carry.extend(unfinished);
                let decode = |unit: &[u8; 4]| char::from_u32(number(*unit)).unwrap_or('\u{fffd}');
                text.extend(units.iter().map(decode));
            }
            Scheme::Other(decoder) => {
                text.reserve(decoder.max_utf8_buffer_length(raw.len()).unwrap_or(0));
                let (_, _, replaced) = decoder.decode_to_string(raw, &mut text, self.finished);
                self.repaired |= replaced;
            }
        }
        buffer.truncate(MARGIN);
        buffer.extend(text.as_bytes());
        buffer.len()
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

/// How many bytes at the end belong to a character that has not ended.
fn unfinished_utf8(bytes: &[u8]) -> usize {
    let mut last = bytes.iter().rev().take(3).zip(1..);
    match last.find(|(byte, _)| byte.leading_ones() != 1) {
        Some((lead, seen)) if lead.leading_ones() as usize > seen => seen,
        _ => 0,
    }
}

/// The encoding of a file that starts with `head`, and the length of its byte order mark.
fn sniff(head: &[u8]) -> (Scheme, usize) {
    let other =
        |encoding: &'static Encoding| Scheme::Other(encoding.new_decoder_without_bom_handling());
    let utf8 = |latin1_declared| Scheme::Utf8 { latin1_declared };
    match head {
        [0xff, 0xfe, 0, 0, ..] => (Scheme::Utf32(u32::from_le_bytes), 4),
        [0, 0, 0xfe, 0xff, ..] => (Scheme::Utf32(u32::from_be_bytes), 4),
        [1..=255, 0, 0, 0, 1..=255, 0, 0, 0, ..] => (Scheme::Utf32(u32::from_le_bytes), 0),
        [0, 0, 0, 1..=255, 0, 0, 0, 1..=255, ..] => (Scheme::Utf32(u32::from_be_bytes), 0),
        [0xef, 0xbb, 0xbf, ..] => (utf8(false), 3),
        [0xff, 0xfe, ..] => (other(UTF_16LE), 2),
        [0xfe, 0xff, ..] => (other(UTF_16BE), 2),
        [1..=255, 0, 1..=255, 0, ..] => (other(UTF_16LE), 0),
        [0, 1..=255, 0, 1..=255, ..] => (other(UTF_16BE), 0),
        _ => match declared(head) {
            Some(encoding) if encoding == WINDOWS_1252 => (utf8(true), 0),
            // The declaration was legible as ASCII, so a claim of UTF-16 is false.
            Some(encoding) if encoding.output_encoding() != UTF_8 && !proves_utf8(head) => {
                (other(encoding), 0)
            }
            _ => (utf8(false), 0),
        },
    }
}

fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let declaration =
        head.strip_prefix(b"<?xml").or_else(|| head.get(memmem::find(head, b"<?xml")?..))?;
    let declaration = &declaration[..memchr::memchr(b'>', declaration)?];
    let attribute = &declaration[memmem::find(declaration, b"encoding")?..];
    Encoding::for_label(attribute.split(|b| matches!(b, b'"' | b'\'')).nth(1)?)
}

fn proves_utf8(head: &[u8]) -> bool {
    let whole = &head[..head.len() - unfinished_utf8(head)];
    !whole.is_ascii() && str::from_utf8(whole).is_ok()
}
