//! JSON as a stream of values, which a format takes one at a time.
//!
//! serde_json would hold each string whole, and a test's output may be most of a report. Its
//! streaming reader also goes byte by byte, which is too slow.

use memchr::memchr3;

use super::error::{Cause, DEEPEST, LONGEST};
use super::source::Source;

const CUT_OFF: Cause = Cause::CutOff("inside the JSON");
/// No key that a format reads is longer, and no number.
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
            let (mut key, mut length) = ([0; LONGEST_WORD], 0);
            json.string(|piece| {
                let kept = piece.len().min(LONGEST_WORD - length);
                key[length..length + kept].copy_from_slice(&piece[..kept]);
                length += kept;
            })?;
            json.expect(b':')?;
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

    /// Appends a name or a path to `to`, cleaned and on one line.
    #[inline]
    pub fn label(&mut self, to: &mut String) -> Result<(), Cause> {
        let start = to.len();
        let mut bytes = std::mem::take(to).into_bytes();
        self.text(|piece| {
            if bytes.len() <= LONGEST {
                bytes.extend_from_slice(piece)
            }
        })?;
        if bytes.len() > LONGEST {
            return Err(Cause::TooLong("name"));
        }
        *to = String::from_utf8(bytes).unwrap_or_default();
        if let Some(added) = to.get(start..)
            && let std::borrow::Cow::Owned(label) = super::values::label(added)
        {
            to.replace_range(start.., &label);
        }
        Ok(())
    }

    /// A number, which may be in quotes. `true` is 1.
    #[inline]
    pub fn number(&mut self) -> Result<Option<f64>, Cause> {
        let (mut digits, mut length) = ([0; LONGEST_WORD], 0);
        self.text(|piece| {
            let kept = piece.len().min(LONGEST_WORD - length);
            digits[length..length + kept].copy_from_slice(&piece[..kept]);
            length += kept;
        })?;
        Ok(match &digits[..length] {
            b"true" => Some(1.0),
            digits => str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()),
        })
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

    #[inline]
    fn string(&mut self, mut seen: impl FnMut(&[u8])) -> Result<(), Cause> {
        self.expect(b'"')?;
        loop {
            match self.source.until(|text| memchr3(b'"', b'\\', b'\n', text), &mut seen)? {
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
    fn word(&mut self, seen: impl FnOnce(&[u8])) -> Result<(), Cause> {
        let ahead = self.source.peek(LONGEST_WORD)?;
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        match ahead.iter().take(LONGEST_WORD).take_while(is_part).count() {
            0 => Err(malformed("a value is missing")),
            length => {
                seen(&ahead[..length]);
                self.source.advance(length);
                Ok(())
            }
        }
    }

    #[inline]
    fn expect(&mut self, wanted: u8) -> Result<(), Cause> {
        if self.next_byte()? != wanted {
            return Err(malformed(&format!("a `{}` is missing", char::from(wanted))));
        }
        self.source.advance(1);
        Ok(())
    }

    /// Passes white space, and gives the byte after it unread.
    #[inline]
    fn next_byte(&mut self) -> Result<u8, Cause> {
        let not_blank = |text: &[u8]| text.iter().position(|byte| !byte.is_ascii_whitespace());
        match self.source.until(not_blank, |_| {})? {
            Some(byte) => Ok(byte),
            None => Err(CUT_OFF),
        }
    }
}

#[cold]
fn malformed(why: &str) -> Cause {
    Cause::Malformed(format!("the JSON is damaged: {why}"))
}
