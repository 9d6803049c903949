//! Decoded text as one stream, with look-ahead and a position.

use std::io::{self, BufRead, Read};

use memchr::memmem;

use super::decode::MARGIN;
use super::error::Position;
use super::feed::Chunk;
use crate::text::any_byte;

pub const LARGEST_TAG: usize = 64 << 20;
/// Enough to see a tag's name, and the namespace that may follow it.
pub const LOOK_AHEAD: usize = 96;

pub struct Source<'a> {
    next: &'a mut dyn FnMut(Vec<u8>) -> io::Result<Chunk>,
    chunk: Chunk,
    /// Of the chunk's buffer, `first..start` has been read.
    first: usize,
    start: usize,
    /// The position at `first`, and how many bytes came before it.
    origin: Position,
    passed: u64,
    /// Where the last tag began. quick-xml holds a whole tag in memory, so it is stopped here.
    tag_start: u64,
    has_controls: bool,
}

impl<'a> Source<'a> {
    pub fn new(next: &'a mut dyn FnMut(Vec<u8>) -> io::Result<Chunk>) -> Self {
        Self {
            next,
            chunk: Chunk::default(),
            first: 0,
            start: 0,
            origin: Position { line: 1, column: 1 },
            passed: 0,
            tag_start: 0,
            has_controls: false,
        }
    }

    /// The text ahead: at least `least` bytes, up to [`MARGIN`], unless the input ends first.
    #[inline]
    pub fn peek(&mut self, least: usize) -> io::Result<&[u8]> {
        while self.chunk.end - self.start < least && self.refill()? {}
        Ok(&self.chunk.buffer[self.start..self.chunk.end])
    }

    /// The next [`LOOK_AHEAD`] bytes, wherever a chunk ends. Empty at the end of the input.
    pub fn look_ahead(&mut self) -> io::Result<&[u8]> {
        self.peek(LOOK_AHEAD).map(|ahead| &ahead[..ahead.len().min(LOOK_AHEAD)])
    }

    /// The text that is at hand in a large file. In any other, nothing.
    #[inline]
    pub fn read_ahead(&self) -> &[u8] {
        if self.chunk.was_read_ahead { &self.chunk.buffer[self.start..self.chunk.end] } else { &[] }
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Hands `seen` the text up to the byte that `find` finds, and returns that byte unread.
    #[inline]
    pub fn until(
        &mut self,
        find: impl Fn(&[u8]) -> Option<usize>,
        mut seen: impl FnMut(&[u8]),
    ) -> io::Result<Option<u8>> {
        loop {
            let ahead = self.peek(1)?;
            let length = find(ahead).unwrap_or(ahead.len());
            let found = ahead.get(length).copied();
            seen(&ahead[..length]);
            self.advance(length);
            if found.is_some() || length == 0 {
                return Ok(found);
            }
        }
    }

    /// Hands `seen` the text up to `closer`, and passes both. False if the input ends first.
    pub fn through(&mut self, closer: &[u8], mut seen: impl FnMut(&[u8])) -> io::Result<bool> {
        let finder = memmem::Finder::new(closer);
        loop {
            let ahead = self.peek(closer.len())?;
            if let Some(length) = finder.find(ahead) {
                seen(&ahead[..length]);
                self.advance(length + closer.len());
                return Ok(true);
            }
            let Some(safe) = ahead.len().checked_sub(closer.len()) else {
                self.start = self.chunk.end;
                return Ok(false);
            };
            seen(&ahead[..=safe]);
            self.advance(safe + 1);
        }
    }

    pub fn position(&self) -> Position {
        let read = &self.chunk.buffer[self.first..self.start];
        match memchr::memrchr(b'\n', read) {
            Some(last) => Position {
                line: self.origin.line + memchr::memchr_iter(b'\n', read).count() as u64,
                column: (read.len() - last) as u64,
            },
            None => Position { column: self.origin.column + read.len() as u64, ..self.origin },
        }
    }

    pub fn begin_tag(&mut self) {
        self.tag_start = self.offset();
    }

    pub fn tag_is_too_large(&self) -> bool {
        self.offset() - self.tag_start > LARGEST_TAG as u64
    }

    pub fn bad_encoding(&self) -> bool {
        self.chunk.repaired
    }

    /// Once all is read: whether a file in UTF-16 ends in what is probably another encoding.
    pub fn has_foreign_end(&self) -> bool {
        self.chunk.has_foreign_end
    }

    pub fn has_controls(&self) -> bool {
        self.has_controls
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> u64 {
        self.passed + (self.start - self.first) as u64
    }

    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        if self.chunk.is_last {
            return Ok(false);
        }
        self.origin = self.position();
        self.passed = self.offset();
        let mut left = [0; MARGIN];
        let left = &mut left[..self.chunk.end - self.start];
        left.copy_from_slice(&self.chunk.buffer[self.start..self.chunk.end]);
        let spare = std::mem::take(&mut self.chunk).buffer;
        (self.first, self.start) = (0, 0);
        self.chunk = (self.next)(spare)?;
        (self.first, self.start) = (MARGIN - left.len(), MARGIN - left.len());
        self.chunk.buffer[self.start..MARGIN].copy_from_slice(left);
        let text = &self.chunk.buffer[MARGIN..self.chunk.end];
        self.has_controls = self.has_controls || any_control(text);
        Ok(!text.is_empty())
    }
}

fn any_control(text: &[u8]) -> bool {
    // Most blocks hold nothing below a space but newlines. Turning a newline into the greatest
    // byte lets a plain minimum show that, with fewer instructions.
    let lowest =
        |block: &[u8]| block.iter().fold(u8::MAX, |low, b| low.min((b ^ b'\n').wrapping_sub(1)));
    let is_control = |b| (b < b' ') & (b != b'\n') & (b != b'\t') & (b != b'\r');
    text.chunks(1024).any(|block| lowest(block) < b' ' - 1 && any_byte(block, is_control))
}

impl Read for Source<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(into)?;
        self.advance(read);
        Ok(read)
    }
}

impl BufRead for Source<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.chunk.end && self.tag_is_too_large() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.peek(1)
    }

    #[inline]
    fn consume(&mut self, bytes: usize) {
        self.advance(bytes);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_control_is_noticed_but_white_space() {
        for byte in 0..=u8::MAX {
            let is_control = byte < b' ' && !b"\t\n\r".contains(&byte);
            assert_eq!(super::any_control(&[b'a', byte, b'\n']), is_control, "{byte}");
        }
    }
}
