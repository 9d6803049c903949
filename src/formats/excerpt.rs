//! A failure's text, of any length, in bounded memory.
//!
//! Both ends are kept: Java names the cause at the top, and Python at the bottom.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use memchr::memmem;
use wide::u8x16;

use crate::runners::{self, Quirks, clean};
use crate::text::copy_until;

const HEAD: usize = 12 << 10;
const TAIL: usize = 4 << 10;
/// How far the text may outgrow its limit before the middle is dropped.
const SLACK: usize = 64 << 10;
const LONGEST_MESSAGE: usize = 4 << 10;

static SIGNS: LazyLock<Vec<(&str, memmem::Finder)>> = LazyLock::new(|| {
    runners::all().flat_map(Quirks::signs).map(|sign| (*sign, memmem::Finder::new(sign))).collect()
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
    pub fn finish(mut self) -> (Arc<str>, Vec<&'static str>) {
        self.drop_middle();
        let text = if self.dropped == 0 {
            Cow::Borrowed(simdutf8::basic::from_utf8(&self.bytes).unwrap_or_default())
        } else {
            let (head, tail) = self.bytes.split_at(HEAD);
            let whole = |part: &[u8]| part.utf8_chunks().map(|c| c.valid()).collect::<String>();
            let (head, tail) = (whole(head), whole(tail));
            Cow::Owned(format!("{head}\n[… {} bytes cut …]\n{tail}", self.dropped))
        };
        (clean(&text).trim().into(), self.signs)
    }

    #[inline]
    fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.stay_bounded();
    }

    #[inline]
    fn stay_bounded(&mut self) {
        if self.bytes.len() > HEAD + TAIL + SLACK {
            self.drop_middle();
        }
    }

    fn drop_middle(&mut self) {
        let unseen = &self.bytes[if self.dropped == 0 { 0 } else { HEAD }..];
        for (sign, finder) in SIGNS.iter() {
            if !self.signs.contains(sign) && finder.find(unseen).is_some() {
                self.signs.push(sign);
            }
        }
        if let Some(middle) = self.bytes.len().checked_sub(HEAD + TAIL) {
            self.bytes.drain(HEAD..HEAD + middle);
            self.dropped += middle;
        }
    }
}

pub fn bounded_message(message: String) -> String {
    match message.floor_char_boundary(LONGEST_MESSAGE) {
        kept if kept == message.len() => message,
        kept => format!("{} [… {} bytes cut …]", &message[..kept], message.len() - kept),
    }
}
