//! One start tag: which element it opens, and its attributes as text.

use std::borrow::Cow;
use std::cell::Cell;

use quick_xml::events::BytesStart;

use super::entities::unescape;
use super::error::Cause;
use crate::model::text::{clean, clip};

const LONGEST_MESSAGE: usize = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    /// `testsuites`, or Eclipse's `testrun`.
    Suites,
    Suite,
    Case,
    Failure,
    Error,
    Skipped,
    /// A failed attempt of a test that passed in the end.
    Flaky,
    /// A failed attempt of a test that never passed.
    Rerun,
    /// Captured output or properties, which nobody reads.
    Output,
    Other,
}

impl Element {
    fn named(name: &str) -> Self {
        match name {
            "testcase" => Self::Case,
            "testsuite" => Self::Suite,
            "testsuites" | "testrun" => Self::Suites,
            "failure" => Self::Failure,
            "error" => Self::Error,
            "skipped" | "aborted" => Self::Skipped,
            "flakyfailure" | "flakyerror" => Self::Flaky,
            "rerunfailure" | "rerunerror" => Self::Rerun,
            "system-out" | "system-err" | "properties" | "property" => Self::Output,
            _ => Self::Other,
        }
    }
}

pub struct Tag<'a> {
    start: BytesStart<'a>,
    /// No value needs unescaping or cleaning, as is true of most tags.
    plain: bool,
    repaired: Cell<bool>,
}

impl<'a> Tag<'a> {
    pub fn new(start: BytesStart<'a>) -> Self {
        let special = |b: u8| (b < b' ') | (b == b'&') | (b == b'<') | (b == b'#') | (b > b'~');
        Self {
            plain: !start.bytes().fold(false, |any, b| any | special(b)),
            start,
            repaired: Cell::new(false),
        }
    }

    /// Letter case and namespace prefixes are ignored: a `<Failure>` must not pass unseen.
    pub fn element(&self) -> Result<Element, Cause> {
        let name = self.start.name().into_inner();
        match Element::named(name) {
            Element::Other if name.bytes().any(|b| b.is_ascii() && !is_name_byte(b)) => {
                Err(Cause::Malformed("a tag's name is damaged".into()))
            }
            Element::Other => {
                let local = self.start.local_name().into_inner();
                Ok(Element::named(&local.to_ascii_lowercase()))
            }
            known => Ok(known),
        }
    }

    /// The raw values of the attributes named by `keys`.
    #[inline(always)]
    pub fn values<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&str>; N], Cause> {
        let mut values = [None; N];
        // quick-xml's own search for duplicates allocates. Ours covers the attributes we use.
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| self.damaged("its quotes do not pair up"))?;
            let key = attribute.key.into_inner();
            let place = keys.iter().position(|wanted| *wanted == key);
            let place = place.or_else(|| keys.iter().position(|k| k.eq_ignore_ascii_case(key)));
            if let (Some(place), Cow::Borrowed(value)) = (place, attribute.value)
                && values[place].replace(value).is_some_and(|was| was != value)
            {
                return Err(self.damaged("one attribute has two values"));
            }
        }
        Ok(values)
    }

    /// Checks a tag that holds a `<`: after a stray quote, it may have swallowed its neighbours.
    /// Returns whether anything in the tag had to be repaired.
    pub fn finish(&self) -> Result<bool, Cause> {
        if self.plain || !self.start.contains('<') {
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
            Some(raw) if !self.plain => Cow::Owned(self.text(raw, ' ')),
            _ => Cow::Borrowed(raw.unwrap_or("").trim_ascii()),
        }
    }

    pub fn message(&self, raw: Option<&str>) -> String {
        let mut message = self.text(raw.unwrap_or(""), '\n');
        let kept = message.floor_char_boundary(LONGEST_MESSAGE);
        if kept < message.len() {
            message = format!("{} [… {} bytes cut …]", &message[..kept], message.len() - kept);
        }
        message
    }

    fn text(&self, raw: &str, line_end: char) -> String {
        let (value, well_formed) = unescape(raw, line_end);
        self.repaired.set(self.repaired.get() || !well_formed);
        let cleaned = clean(&value);
        match cleaned.trim() {
            trimmed if trimmed.len() == value.len() => value,
            trimmed => trimmed.to_owned(),
        }
    }

    #[cold]
    fn damaged(&self, why: &str) -> Cause {
        let name = clip(self.start.name().into_inner(), 40);
        Cause::Malformed(format!("a <{name}> tag is damaged: {why}"))
    }
}

pub fn is_name_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b':' | 0x80..)
}

pub fn is_name_byte(byte: u8) -> bool {
    is_name_start(byte) || byte.is_ascii_digit() || matches!(byte, b'-' | b'.')
}
