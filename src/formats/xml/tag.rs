//! One start tag: its name, and its attributes as text.

use std::borrow::Cow;
use std::cell::Cell;

use quick_xml::events::BytesStart;
use quick_xml::events::attributes::Attributes;

use super::entities::unescape;
use crate::formats::error::Cause;
use crate::formats::excerpt::bounded_message;
use crate::runners::clean;
use crate::text::{any_byte, clip, may_need_cleaning};

pub struct Tag<'a> {
    start: BytesStart<'a>,
    repaired: Cell<bool>,
}

impl<'a> Tag<'a> {
    pub fn new(start: BytesStart<'a>) -> Self {
        Self { start, repaired: Cell::new(false) }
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
    pub fn values<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&str>; N], Cause> {
        let mut values = [None; N];
        // quick-xml's own search for duplicates allocates. This covers the attributes we use.
        let mut set = |index: usize, value| match values[index].replace(value) {
            Some(was) if was != value => Err(self.damaged("one attribute has two values")),
            _ => Ok(()),
        };
        let mut rest = self.start.attributes_raw();
        while let Some((index, value, after)) = usual_attribute(rest, &keys) {
            set(index, value)?;
            rest = after;
        }
        if matches!(rest, "" | " ") {
            return Ok(values);
        }
        for attribute in Attributes::new(rest, 0).with_checks(false) {
            let attribute = attribute.map_err(|_| self.damaged("its quotes do not pair up"))?;
            let key = attribute.key.into_inner();
            let index = keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(key));
            if let (Some(index), Cow::Borrowed(value)) = (index, attribute.value) {
                set(index, value)?;
            }
        }
        Ok(values)
    }

    /// The same, for a tag that mostly has other attributes than these.
    #[inline(always)]
    pub fn few_values<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&str>; N], Cause> {
        let mut values = [None; N];
        let mut rest = self.start.attributes_raw();
        while let Some((key, value, after)) = any_usual_attribute(rest) {
            let index = keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(key));
            if index.is_some_and(|index| values[index].replace(value).is_some()) {
                return self.values(keys);
            }
            rest = after;
        }
        if matches!(rest, "" | " ") { Ok(values) } else { self.values(keys) }
    }

    /// Checks a tag that holds a `<`: after a stray quote, it may have swallowed its neighbours.
    /// Returns whether anything in the tag had to be repaired.
    #[inline]
    pub fn finish(&self) -> Result<bool, Cause> {
        if memchr::memchr(b'<', self.start.as_bytes()).is_none() {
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
            Some(raw) if !is_plain(raw) => Cow::Owned(self.text(raw, ' ')),
            _ => Cow::Borrowed(raw.unwrap_or("").trim_ascii()),
        }
    }

    pub fn message(&self, raw: Option<&str>) -> String {
        bounded_message(self.text(raw.unwrap_or(""), '\n'))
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
        let name = clip(self.name(), 40);
        Cause::Malformed(format!("a <{name}> tag is damaged: {why}"))
    }
}

/// Reads ` key="value"` for one of the `keys`: its index, the value, and the text after it.
///
/// quick-xml reads every other spelling. It goes byte by byte, which for a report of many short
/// cases was a third of all the work.
#[inline(always)]
fn usual_attribute<'t>(text: &'t str, keys: &[&str]) -> Option<(usize, &'t str, &'t str)> {
    let text = text.strip_prefix(' ')?;
    let bytes = text.as_bytes();
    let is_next = |key: &&str| {
        matches!(bytes.get(key.len()..), Some([b'=', b'"', ..]))
            && bytes.first() == key.as_bytes().first()
            && bytes.starts_with(key.as_bytes())
    };
    let index = keys.iter().position(is_next)?;
    let rest = &text[keys[index].len() + 2..];
    let end = memchr::memchr(b'"', rest.as_bytes())?;
    Some((index, &rest[..end], &rest[end + 1..]))
}

/// Reads ` key="value"` for any key: the key, the value, and the text after it.
#[inline(always)]
fn any_usual_attribute(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.strip_prefix(' ')?;
    let (key, rest) = text.split_at(text.bytes().position(|byte| !is_name_byte(byte))?);
    let rest = rest.strip_prefix("=\"")?;
    let end = memchr::memchr(b'"', rest.as_bytes())?;
    Some((key, &rest[..end], &rest[end + 1..]))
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
