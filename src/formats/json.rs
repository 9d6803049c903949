//! JSON as a stream of values, which a format takes one at a time.
//!
//! serde_json would hold each string whole, and a test's output may be most of a report. Its
//! streaming reader also goes byte by byte, which is too slow.

use memchr::memchr3;

use super::error::{Cause, DEEPEST, LONGEST};
use super::source::Source;

const CUT_OFF: Cause = Cause::CutOff("inside the JSON");
/// No key that a format reads is longer.
const LONGEST_KEY: usize = 16;
const LONGEST_WORD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Object,
    Array,
    String,
    /// A number, `true`, `false` or `null`.
    Word,
}

pub struct Json<'s, 'a> {
    source: &'s mut Source<'a>,
    depth: usize,
}

impl<'s, 'a> Json<'s, 'a> {
    pub fn new(source: &'s mut Source<'a>) -> Self {
        Self { source, depth: 0 }
    }

    /// What the next value is.
    #[inline]
    pub fn kind(&mut self) -> Result<Kind, Cause> {
        Ok(match self.next_byte()? {
            b'{' => Kind::Object,
            b'[' => Kind::Array,
            b'"' => Kind::String,
            _ => Kind::Word,
        })
    }

    /// Hands each key to `read`, which must take its value.
    #[inline]
    pub fn object(
        &mut self,
        mut read: impl FnMut(&mut Self, &[u8]) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        self.list(b'{', b'}', |json| {
            let (key, length) = json.key()?;
            read(json, &key[..length])
        })
    }

    /// Calls `read` for each item, which it must take.
    #[inline]
    pub fn array(&mut self, read: impl FnMut(&mut Self) -> Result<(), Cause>) -> Result<(), Cause> {
        self.list(b'[', b']', read)
    }

    /// Hands over a string or a word, in pieces. `null` has none, and other values are skipped.
    #[inline]
    pub fn text(&mut self, mut seen: impl FnMut(&[u8])) -> Result<(), Cause> {
        match self.kind()? {
            Kind::String => self.string(seen),
            Kind::Word => self.word(|word| {
                if word != b"null" {
                    seen(word)
                }
            }),
            Kind::Object | Kind::Array => self.skip(),
        }
    }

    /// Appends a name, a path or a word to `to`.
    #[inline]
    pub fn name(&mut self, to: &mut Vec<u8>) -> Result<(), Cause> {
        let ahead = self.source.peek(1)?;
        if let [b'"', inside @ ..] = ahead
            && let Some(end) = end_of_plain_text(inside).filter(|end| inside[*end] == b'"')
        {
            to.extend_from_slice(&inside[..end]);
            self.source.advance(end + 2);
            return Ok(());
        }
        self.text(|piece| to.extend_from_slice(if to.len() <= LONGEST { piece } else { b"" }))?;
        if to.len() > LONGEST { Err(Cause::TooLong("name")) } else { Ok(()) }
    }

    /// A number, which may be in quotes. `true` is 1.
    #[inline]
    pub fn number(&mut self) -> Result<Option<f64>, Cause> {
        let parse = |word: &[u8]| match word {
            [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
            b"true" => Some(1.0),
            b"false" => None,
            _ => str::from_utf8(word).ok()?.parse().ok(),
        };
        if self.kind()? == Kind::Word {
            return self.word(parse);
        }
        let mut text = Vec::new();
        self.name(&mut text)?;
        Ok(parse(&text))
    }

    pub fn skip(&mut self) -> Result<(), Cause> {
        match self.kind()? {
            Kind::Object => self.object(|json, _| json.skip()),
            Kind::Array => self.array(Self::skip),
            Kind::String => self.string(|_| {}),
            Kind::Word => self.word(|_| {}),
        }
    }

    #[inline]
    fn list(
        &mut self,
        opener: u8,
        closer: u8,
        mut read: impl FnMut(&mut Self) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        self.expect(opener)?;
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Cause::TooDeep);
        }
        let mut has_item = self.next_byte()? != closer;
        while has_item {
            read(self)?;
            has_item = self.next_byte()? == b',';
            self.source.advance(usize::from(has_item));
        }
        self.depth -= 1;
        self.expect(closer)
    }

    /// The start of the next key, and how long that is. Passes the colon too.
    #[inline(always)]
    fn key(&mut self) -> Result<([u8; LONGEST_KEY], usize), Cause> {
        // Keys are most of a report. Nearly all are short, and lie whole in the buffer.
        let ahead = self.source.peek(1)?;
        let start = indentation(ahead);
        if let Some([b'"', rest @ ..]) = ahead[start..].first_chunk::<{ LONGEST_KEY + 4 }>()
            && let Some(key) = rest.first_chunk()
            && let Some(length) = end_in_block(key)
            && let [b'"', b':', after, ..] = rest[length..]
        {
            let key = *key;
            self.source.advance(start + length + 3 + usize::from(after == b' '));
            return Ok((key, length));
        }
        self.unusual_key()
    }

    #[cold]
    fn unusual_key(&mut self) -> Result<([u8; LONGEST_KEY], usize), Cause> {
        let (mut key, mut length) = ([0; LONGEST_KEY], 0);
        self.string(|piece| {
            key.iter_mut().skip(length).zip(piece).for_each(|(to, byte)| *to = *byte);
            length += piece.len();
        })?;
        self.expect(b':')?;
        Ok((key, length.min(LONGEST_KEY)))
    }

    #[inline]
    fn string(&mut self, mut seen: impl FnMut(&[u8])) -> Result<(), Cause> {
        self.expect(b'"')?;
        loop {
            match self.source.until(end_of_plain_text, &mut seen)? {
                Some(b'"') => return self.expect(b'"'),
                Some(b'\\') => seen(self.escape()?.encode_utf8(&mut [0; 4]).as_bytes()),
                Some(_) => return Err(malformed("a string does not end on its line")),
                None => return Err(CUT_OFF),
            }
        }
    }

    fn escape(&mut self) -> Result<char, Cause> {
        let ahead = self.source.peek(r"\ud83c\udf89".len())?;
        let unit = |at: usize| {
            let digits = ahead.get(at..at + 6)?.strip_prefix(br"\u")?;
            u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
        };
        let (character, length) = match (ahead.get(1), unit(0)) {
            (_, Some(first)) => match char::decode_utf16([first, unit(6).unwrap_or(0)]).next() {
                Some(Ok(character)) => (character, 6 * character.len_utf16()),
                _ => (char::REPLACEMENT_CHARACTER, 6),
            },
            (Some(b'n'), _) => ('\n', 2),
            (Some(b't'), _) => ('\t', 2),
            (Some(b'r'), _) => ('\r', 2),
            (Some(b'b' | b'f'), _) => (' ', 2),
            (Some(same @ (b'"' | b'\\' | b'/')), _) => (char::from(*same), 2),
            _ if ahead.len() < 6 => return Err(CUT_OFF),
            _ => return Err(malformed("a `\\` starts no escape")),
        };
        self.source.advance(length);
        Ok(character)
    }

    #[inline]
    fn word<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> Result<T, Cause> {
        let ahead = self.source.peek(LONGEST_WORD)?;
        let is_part =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        match ahead.iter().take(LONGEST_WORD).take_while(is_part).count() {
            0 => Err(malformed("a value is missing")),
            length => {
                let value = read(&ahead[..length]);
                self.source.advance(length);
                Ok(value)
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8) -> Result<(), Cause> {
        if self.next_byte()? != wanted {
            return Err(missing(wanted));
        }
        self.source.advance(1);
        Ok(())
    }

    /// Passes white space, and gives the byte after it unread.
    #[inline(always)]
    fn next_byte(&mut self) -> Result<u8, Cause> {
        match self.source.peek(1)? {
            [byte, ..] if *byte > b' ' => Ok(*byte),
            _ => self.next_byte_after_space(),
        }
    }

    fn next_byte_after_space(&mut self) -> Result<u8, Cause> {
        let not_blank = |text: &[u8]| text.iter().position(|byte| !byte.is_ascii_whitespace());
        match self.source.until(not_blank, |_| {})? {
            Some(byte) => Ok(byte),
            None => Err(CUT_OFF),
        }
    }
}

/// The length of a line end and the spaces after it, at the start of `text`.
#[inline(always)]
fn indentation(text: &[u8]) -> usize {
    let line_end = usize::from(text.first() == Some(&b'\n'));
    // The lowest byte that differs from a space is the first.
    let spaces = |block: &[u8; 16]| {
        (u128::from_le_bytes(*block) ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() / 8
    };
    line_end + text[line_end..].first_chunk().map_or(0, spaces) as usize
}

/// The first quote, backslash or line end. Most strings end before a search would have begun.
#[inline(always)]
fn end_of_plain_text(text: &[u8]) -> Option<usize> {
    text.first_chunk().and_then(end_in_block).or_else(|| memchr3(b'"', b'\\', b'\n', text))
}

/// The same within one block, whose bytes are compared all at once.
#[inline(always)]
fn end_in_block(block: &[u8; 16]) -> Option<usize> {
    let is_end = block.map(|byte| {
        0_u8.wrapping_sub(u8::from((byte == b'"') | (byte == b'\\') | (byte == b'\n')))
    });
    let ends = u128::from_le_bytes(is_end);
    (ends != 0).then(|| ends.trailing_zeros() as usize / 8)
}

#[cold]
fn missing(sign: u8) -> Cause {
    malformed(&format!("a `{}` is missing", char::from(sign)))
}

#[cold]
fn malformed(why: &str) -> Cause {
    Cause::Malformed(format!("the JSON is damaged: {why}"))
}
