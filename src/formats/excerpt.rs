//! A failure's text, of any length, in bounded memory.
//!
//! Both ends are kept: Java names the cause at the top, and Python at the bottom.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;
use wide::u8x16;

use crate::runners::{self, clean};
use crate::text::{Masked, copy_until};

const HEAD: usize = 12 << 10;
const TAIL: usize = 4 << 10;
/// This much more is kept on either side of the cut, so that a secret which lies across it is found.
const MARGIN: usize = 8 << 10;
/// How far the text may outgrow its limit before the middle is dropped.
const SLACK: usize = 64 << 10;
const LONGEST_MESSAGE: usize = 4 << 10;

static SIGNS: LazyLock<Vec<(&str, memmem::Finder)>> = LazyLock::new(|| {
    runners::all()
        .flat_map(|runner| runner.signs)
        .map(|sign| (*sign, memmem::Finder::new(sign)))
        .collect()
});

pub struct Excerpt {
    bytes: Vec<u8>,
    dropped: usize,
    after_return: bool,
    /// Which of the runners' signs were seen, in the dropped middle too.
    signs: Vec<&'static str>,
}

impl Excerpt {
    pub fn new() -> Self {
        let mut bytes = Vec::with_capacity(4 << 10);
        // The first line starts as every other does, so that signs are found there too.
        bytes.push(b'\n');
        Self { bytes, dropped: 0, after_return: false, signs: Default::default() }
    }

    /// Adds text as the file has it, in which any line end is a newline.
    pub fn push_raw(&mut self, mut text: &[u8]) {
        while let [first, rest @ ..] = text {
            if std::mem::take(&mut self.after_return) && *first == b'\n' {
                text = rest;
            }
            let Some(at) = memchr::memchr(b'\r', text) else {
                return self.push(text);
            };
            self.push(&text[..at]);
            self.push(b"\n");
            self.after_return = true;
            text = &text[at + 1..];
        }
    }

    /// The same, up to the first byte that `stops` it. Returns how many bytes that took. A carriage
    /// return must stop it, since only [`Self::push_raw`] turns one into a newline.
    #[inline(always)]
    pub fn push_until(&mut self, text: &[u8], stops: impl Fn(u8x16) -> u8x16) -> usize {
        let skipped = usize::from(self.after_return && text.starts_with(b"\n"));
        let taken = skipped + copy_until(&text[skipped..], &mut self.bytes, stops);
        self.after_return &= taken == 0;
        self.stay_bounded();
        taken
    }

    #[inline]
    pub fn push_char(&mut self, character: char) {
        self.after_return = false;
        match u8::try_from(character) {
            Ok(ascii @ ..0x80) if self.bytes.len() < HEAD => self.bytes.push(ascii),
            _ => self.push(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    /// The cleaned text, and the signs that it held.
    pub fn finish(mut self) -> (Masked, Vec<&'static str>) {
        self.drop_middle();
        let text = match self.bytes.len().checked_sub(HEAD + TAIL) {
            None | Some(0) => {
                let text = simdutf8::basic::from_utf8(&self.bytes).unwrap_or_default();
                Masked::prose(clean(text).trim())
            }
            Some(middle) => {
                let cut = self.dropped + middle;
                let ends = [self.part(0..HEAD), self.part(HEAD + middle..self.bytes.len())];
                Masked::derive(ends.each_ref(), |[head, tail]| {
                    format!("{head}\n[… {cut} bytes cut …]\n{tail}").trim().to_owned()
                })
            }
        };
        (text, self.signs)
    }

    /// The whole characters among these bytes, cleaned.
    fn part(&self, bytes: Range<usize>) -> Masked {
        let is_start = |at: &usize| self.bytes.get(*at).is_none_or(|byte| byte.leading_ones() != 1);
        let start = (bytes.start..).find(is_start).unwrap_or(bytes.start);
        let end = (start..=bytes.end).rfind(is_start).unwrap_or(start);
        let [before, part, after] = [0..start, start..end, end..self.bytes.len()].map(|bytes| {
            let text: String = self.bytes[bytes].utf8_chunks().map(|chunk| chunk.valid()).collect();
            clean(&text).into_owned()
        });
        let place = before.len()..before.len() + part.len();
        Masked::part_of_prose(&[before, part, after].concat(), place)
    }

    #[inline]
    fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.stay_bounded();
    }

    #[inline]
    fn stay_bounded(&mut self) {
        if self.bytes.len() > HEAD + TAIL + 2 * MARGIN + SLACK {
            self.drop_middle();
        }
    }

    fn drop_middle(&mut self) {
        let unseen = &self.bytes[if self.dropped == 0 { 0 } else { HEAD + MARGIN }..];
        for (sign, finder) in SIGNS.iter() {
            if !self.signs.contains(sign) && finder.find(unseen).is_some() {
                self.signs.push(sign);
            }
        }
        if let Some(middle) = self.bytes.len().checked_sub(HEAD + TAIL + 2 * MARGIN) {
            self.bytes.drain(HEAD + MARGIN..HEAD + MARGIN + middle);
            self.dropped += middle;
        }
    }
}

pub fn bounded_message(message: Masked) -> Masked {
    if message.len().max(message.original().len()) <= LONGEST_MESSAGE {
        return message;
    }
    message.map(|message| match message.floor_char_boundary(LONGEST_MESSAGE) {
        kept if kept == message.len() => message.to_owned(),
        kept => format!("{} [… {} bytes cut …]", &message[..kept], message.len() - kept),
    })
}
