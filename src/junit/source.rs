//! The one buffer of decoded text, with look-ahead and a position.

use std::io::{self, BufRead, Read};

use memchr::memmem;

use super::decode::Decoder;
use super::error::Position;

pub const LARGEST_TAG: usize = 64 << 20;

pub struct Source<'a> {
    decoder: Decoder<'a>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is yet to be read.
    start: usize,
    end: usize,
    /// The position of `buffer[0]`, and how many bytes came before it.
    origin: Position,
    passed: u64,
    /// Where the last tag began. quick-xml holds a whole tag in memory, so it is stopped here.
    tag_start: u64,
    has_controls: bool,
}

impl<'a> Source<'a> {
    pub fn new(decoder: Decoder<'a>) -> Self {
        Self {
            decoder,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            origin: Position { line: 1, column: 1 },
            passed: 0,
            tag_start: 0,
            has_controls: false,
        }
    }

    /// The text ahead: at least `least` bytes, unless the input ends first.
    #[inline]
    pub fn peek(&mut self, least: usize) -> io::Result<&[u8]> {
        while self.end - self.start < least && self.refill()? {}
        Ok(&self.buffer[self.start..self.end])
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
                self.start = self.end;
                return Ok(false);
            };
            seen(&ahead[..=safe]);
            self.advance(safe + 1);
        }
    }

    pub fn position(&self) -> Position {
        let read = &self.buffer[..self.start];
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
        self.decoder.repaired
    }

    pub fn has_controls(&self) -> bool {
        self.has_controls
    }

    fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        self.origin = self.position();
        self.passed = self.offset();
        self.buffer.copy_within(self.start..self.end, 0);
        let kept = self.end - self.start;
        (self.start, self.end) = (0, kept);
        self.end = self.decoder.fill(&mut self.buffer, kept)?;
        self.has_controls = self.has_controls || any_control(&self.buffer[kept..self.end]);
        Ok(self.end > kept)
    }
}

/// Every byte of a file passes through here, so it is written without a branch, to be vectorised.
fn any_control(text: &[u8]) -> bool {
    let control = |b: u8| (b < b' ') & (b != b'\n') & (b != b'\r') & (b != b'\t');
    text.iter().fold(false, |any, &b| any | control(b))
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
        if self.start == self.end && self.tag_is_too_large() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.peek(1)
    }

    #[inline]
    fn consume(&mut self, bytes: usize) {
        self.advance(bytes);
    }
}
