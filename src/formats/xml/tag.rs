//! One start tag: its name, and its attributes as text.

use std::borrow::Cow;
use std::cell::Cell;

use memchr::memchr_iter;
use quick_xml::events::BytesStart;
use quick_xml::events::attributes::Attributes;

use super::entities::unescape;
use super::survey::Survey;
use crate::formats::error::Cause;
use crate::formats::excerpt::bounded_message;
use crate::runners::clean;
use crate::text::{Masked, any_byte, may_need_cleaning};

pub struct Tag<'a> {
    start: BytesStart<'a>,
    /// Only for a tag that could be surveyed, which shows that it holds no `<`.
    survey: Option<&'a Survey>,
    repaired: Cell<bool>,
}

impl<'a> Tag<'a> {
    #[inline]
    pub fn new(start: BytesStart<'a>, survey: Option<&'a Survey>) -> Self {
        Self { start, survey, repaired: Cell::new(false) }
    }

    /// The element's name as it is written.
    pub fn name(&self) -> &str {
        self.start.name().into_inner()
    }

    /// The element's name without a namespace prefix.
    pub fn local_name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// The element's name in lower case, without a namespace prefix.
    pub fn plain_name(&self) -> Result<String, Cause> {
        if self.name().bytes().any(|b| b.is_ascii() && !is_name_byte(b)) {
            return Err(Cause::Malformed("a tag's name is damaged".into()));
        }
        Ok(self.start.local_name().into_inner().to_ascii_lowercase())
    }

    /// Whether it has just these attributes, in this order.
    pub fn has_attributes(&self, keys: &[&str]) -> bool {
        let mut attributes = self.start.attributes();
        attributes.with_checks(false).flatten().map(|a| a.key.into_inner()).eq(keys.iter().copied())
    }

    /// The raw values of the attributes named by `keys`.
    #[inline(always)]
    pub fn values<const N: usize>(&self, keys: &[&str; N]) -> Result<[Option<&str>; N], Cause> {
        let mut values = [None; N];
        let is_usual = match self.survey {
            Some(survey) => self.read_usual(keys, &mut values, survey.quotes()),
            None => self.read_usual(keys, &mut values, memchr_iter(b'"', self.start.as_bytes())),
        };
        if !is_usual {
            values = [None; N];
            self.read_any(keys, &mut values)?;
        }
        Ok(values)
    }

    /// False unless each attribute is spelled ` key="value"`, and is there once.
    #[inline(always)]
    fn read_usual<'t>(
        &'t self,
        keys: &[&str],
        values: &mut [Option<&'t str>],
        mut quotes: impl Iterator<Item = usize>,
    ) -> bool {
        let (text, mut read) = (&*self.start, self.name().len());
        while let Some(opening) = quotes.next() {
            let (Some([b' ', key @ .., b'=']), Some(closing)) =
                (text.as_bytes().get(read..opening), quotes.next())
            else {
                return false;
            };
            match keys.iter().position(|wanted| wanted.as_bytes() == key) {
                Some(index) if values[index].is_none() => {
                    values[index] = Some(&text[opening + 1..closing])
                }
                None if is_other_key(key, keys) => {}
                _ => return false,
            }
            read = closing + 1;
        }
        matches!(&text.as_bytes()[read..], b"" | b" ")
    }

    /// quick-xml reads every spelling, but goes byte by byte.
    #[inline(never)]
    fn read_any<'t>(&'t self, keys: &[&str], values: &mut [Option<&'t str>]) -> Result<(), Cause> {
        // quick-xml's own search for duplicates allocates. This covers the attributes we use.
        for attribute in Attributes::new(self.start.attributes_raw(), 0).with_checks(false) {
            let attribute = attribute.map_err(|_| self.damaged("its quotes do not pair up"))?;
            let key = attribute.key.into_inner();
            let index = keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(key));
            if let (Some(index), Cow::Borrowed(value)) = (index, attribute.value)
                && values[index].replace(value).is_some_and(|was| was != value)
            {
                return Err(self.damaged("one attribute has two values"));
            }
        }
        Ok(())
    }

    /// Checks a tag that holds a `<`: after a stray quote, it may have swallowed its neighbours.
    /// Returns whether anything in the tag had to be repaired.
    #[inline]
    pub fn finish(&self) -> Result<bool, Cause> {
        if self.survey.is_some() || memchr::memchr(b'<', self.start.as_bytes()).is_none() {
            return Ok(self.repaired.get());
        }
        for attribute in self.start.attributes() {
            match attribute {
                Ok(sound) if sound.key.into_inner().bytes().all(is_name_byte) => {}
                _ => return Err(self.damaged("its quotes do not pair up")),
            }
        }
        Ok(true)
    }

    /// A value that is a name, a path or a type.
    #[inline]
    pub fn label<'v>(&self, raw: Option<&'v str>) -> Cow<'v, str> {
        match raw {
            Some(raw) if !self.survey.is_some_and(|survey| survey.is_plain) && !is_plain(raw) => {
                Cow::Owned(self.text(raw, ' '))
            }
            _ => Cow::Borrowed(raw.unwrap_or("").trim_ascii()),
        }
    }

    pub fn message(&self, raw: Option<&str>) -> Masked {
        bounded_message(Masked::prose(&self.text(raw.unwrap_or(""), '\n')))
    }

    fn text(&self, raw: &str, line_end: char) -> String {
        let (value, well_formed) = unescape(raw, line_end);
        self.repaired.set(self.repaired.get() || !well_formed);
        let cleaned = clean(&value);
        match cleaned.trim_ascii() {
            trimmed if trimmed.len() == value.len() => value,
            trimmed => trimmed.to_owned(),
        }
    }

    #[cold]
    fn damaged(&self, why: &str) -> Cause {
        let name = Masked::new(self.name()).clipped(40);
        Cause::Malformed(format!("a <{name}> tag is damaged: {why}"))
    }
}

/// Whether `key` is a sound name, and none of the `wanted` in any letter case.
fn is_other_key(key: &[u8], wanted: &[&str]) -> bool {
    !key.is_empty()
        && key.iter().all(|byte| is_name_byte(*byte))
        && !wanted.iter().any(|wanted| wanted.as_bytes().eq_ignore_ascii_case(key))
}

/// Whether a value needs no unescaping or cleaning, as is true of most.
fn is_plain(text: &str) -> bool {
    !any_byte(text.as_bytes(), |b| may_need_cleaning(b) | (b < b' ') | (b == b'&'))
}

pub fn is_name_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b':' | 0x80..)
}

pub fn is_name_byte(byte: u8) -> bool {
    is_name_start(byte) || byte.is_ascii_digit() || matches!(byte, b'-' | b'.')
}
