//! The inside of one root element, as tags and text.
//!
//! quick-xml parses the tags that are unusual, or that span two chunks. The text between tags is taken
//! straight from the buffer, because quick-xml would hold each run of it in memory, and captured output
//! is most of a large report.

use std::io;

use memchr::{memchr, memchr2};
use quick_xml::Reader;
use quick_xml::errors::{Error as XmlError, SyntaxError};
use quick_xml::events::{BytesStart, Event};
use quick_xml::parser::{ElementParser, Parser};
use simdutf8::basic::from_utf8;

use super::entities;
use super::handler::{Content, Handler};
use super::nesting::Nesting;
use super::survey::{Survey, end_of_simple_tag};
use super::tag::{Tag, is_name_start};
use crate::formats::error::Cause;
use crate::formats::excerpt::Excerpt;
use crate::formats::feed::Chunk;
use crate::formats::source::Source;
use crate::text::is_byte;

const CUT_IN_ELEMENT: Cause = Cause::CutOff("inside an open element");

pub struct Scanner<'a> {
    reader: Reader<Source<'a>>,
    tag: Vec<u8>,
    survey: Survey,
    declares_entities: bool,
    nesting: Nesting,
    /// Some text was not properly escaped.
    pub repaired: bool,
}

/// Where a scanner stands: all that another needs in order to read on from there.
#[derive(Clone, Copy)]
pub struct Place {
    depth: usize,
    declares_entities: bool,
}

impl Place {
    /// Reads `text` as if it stood here, and says whether any of it had to be repaired. It must close
    /// every element that it opens, and no other.
    pub fn read(self, text: &[u8], handler: &mut impl Handler) -> Result<bool, Cause> {
        let Self { depth, declares_entities } = self;
        let mut next = |_| Ok(Chunk::whole(text));
        let mut scanner = Scanner {
            nesting: Nesting::below(depth),
            declares_entities,
            ..Scanner::new(Source::new(&mut next))
        };
        while scanner.nesting.depth() > depth || !scanner.source().peek(1)?.is_empty() {
            scanner.step(handler)?;
        }
        Ok(scanner.repaired)
    }
}

impl<'a> Scanner<'a> {
    pub fn new(source: Source<'a>) -> Self {
        let mut reader = Reader::from_reader(source);
        // It sees only some of the tags, and so cannot match them.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        Self {
            reader,
            tag: Vec::new(),
            survey: Survey::default(),
            declares_entities: false,
            nesting: Nesting::default(),
            repaired: false,
        }
    }

    pub fn source(&mut self) -> &mut Source<'a> {
        self.reader.get_mut()
    }

    /// Reads the element that starts here, to its end.
    pub fn root(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        self.markup(handler)?;
        while self.is_in_root() {
            self.step(handler)?;
        }
        Ok(())
    }

    pub fn is_in_root(&self) -> bool {
        self.nesting.depth() > 0
    }

    /// Reads the next tag, text or comment inside the root.
    #[inline]
    pub fn step(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        match self.source().peek(2)? {
            [b'<', b'/', ..] => self.end_tag(handler),
            [b'<', next, ..] if is_name_start(*next) => self.start_tag(handler),
            [b'<', b'!' | b'?', ..] => self.cdata_or_comment(handler),
            [] | [b'<'] => Err(CUT_IN_ELEMENT),
            [b'<', ..] => self.stray_bracket(handler),
            _ => self.text(handler),
        }
    }

    pub fn place(&self) -> Place {
        Place { depth: self.nesting.depth(), declares_entities: self.declares_entities }
    }

    /// A tag that lies whole in the buffer is parsed there, and not copied.
    #[inline]
    fn start_tag(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        let source = self.reader.get_mut();
        let ahead = source.peek(1)?;
        if handler.ignores(&ahead[1..])
            && let Some(end) = end_of_empty_element(ahead)
        {
            source.advance(end + 1);
            return Ok(());
        }
        let surveyed_end = self.survey.of_tag(&ahead[1..]).map(|end| end + 1);
        let Some(end) = surveyed_end.or_else(|| end_of_tag(ahead)) else {
            return self.markup(handler);
        };
        let is_empty = ahead[end - 1] == b'/';
        let text = as_text(&ahead[1..], end - 1 - usize::from(is_empty))?;
        let name = text.bytes().position(|b| matches!(b, b' ' | b'\t' | b'\r' | b'\n'));
        let start = BytesStart::from_content(text, name.unwrap_or(text.len()));
        let tag = Tag::new(start, surveyed_end.map(|_| &self.survey));
        let opened = open(handler, tag, is_empty, &mut self.nesting);
        source.advance(end + 1);
        self.repaired |= opened?;
        Ok(())
    }

    #[inline]
    fn end_tag(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        let (source, name) = (self.reader.get_mut(), self.nesting.innermost());
        let inside = &source.peek(2)?[2..];
        let is_whole =
            |name: &&str| matches!(inside.strip_prefix(name.as_bytes()), Some([b'>', ..]));
        let Some(name) = name.filter(is_whole) else { return self.markup(handler) };
        source.advance(name.len() + "</>".len());
        self.nesting.close_innermost();
        handler.close();
        Ok(())
    }

    /// Reads one tag, or a document type.
    pub fn markup(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        self.tag.clear();
        self.reader.get_mut().begin_tag();
        let event = self.reader.read_event_into(&mut self.tag);
        if self.reader.get_mut().tag_is_too_large() {
            return Err(Cause::TagTooLarge);
        }
        match event.map_err(explain)? {
            Event::Start(start) => {
                self.repaired |= open(handler, Tag::new(start, None), false, &mut self.nesting)?
            }
            Event::Empty(start) => {
                self.repaired |= open(handler, Tag::new(start, None), true, &mut self.nesting)?
            }
            Event::End(end) => {
                self.nesting.close(end.name().into_inner())?;
                handler.close();
            }
            Event::DocType(text) => self.declares_entities |= text.contains("<!ENTITY"),
            _ => return Err(CUT_IN_ELEMENT),
        }
        Ok(())
    }

    /// Reads a CDATA section, a comment or a processing instruction.
    pub fn cdata_or_comment(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        const CDATA: &[u8] = b"<![CDATA[";
        let source = self.reader.get_mut();
        let ahead = source.peek(CDATA.len())?;
        let (ended, inside) = if ahead.starts_with(CDATA) {
            source.advance(CDATA.len());
            let ended = match handler.content() {
                Content::Kept(excerpt) => source.through(b"]]>", |text| excerpt.push_raw(text)),
                Content::End(tail) => source.through(b"]]>", |text| tail.push(text)),
                _ => source.through(b"]]>", |_| {}),
            };
            (ended?, "inside a CDATA section")
        } else if ahead.starts_with(b"<!--") {
            source.advance(4);
            let mut start = Vec::new();
            let ended = source.through(b"-->", |text| {
                start.extend(text.iter().take(32 - start.len()));
            })?;
            handler.comment(&String::from_utf8_lossy(&start));
            (ended, "inside a comment")
        } else if ahead.starts_with(b"<?") {
            // The XML declaration holds no `>`, so one that lacks its closing `?` is still read.
            let is_declaration = ahead.starts_with(b"<?xml ");
            source.advance(2);
            (
                source.through(if is_declaration { b">" } else { b"?>" }, |_| {})?,
                "inside a declaration",
            )
        } else if ahead.len() < CDATA.len() {
            return Err(CUT_IN_ELEMENT);
        } else {
            return self.stray_bracket(handler);
        };
        if ended { Ok(()) } else { Err(Cause::CutOff(inside)) }
    }

    fn text(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        let source = self.reader.get_mut();
        let mut well_formed = true;
        match handler.content() {
            Content::Kept(excerpt) => {
                while let ahead @ [first, ..] = source.peek(entities::LONGEST)?
                    && *first != b'<'
                {
                    let read = keep_text(ahead, excerpt, &mut well_formed);
                    source.advance(read);
                }
            }
            Content::End(tail) => {
                source.until(|text| memchr(b'<', text), |text| tail.push(text))?;
            }
            Content::Structure if self.declares_entities => {
                if source.until(|text| memchr2(b'<', b'&', text), |_| {})? == Some(b'&') {
                    let why = "an entity from the DTD may stand for results, and is never expanded";
                    return Err(Cause::Malformed(why.into()));
                }
            }
            Content::Structure | Content::Skipped => {
                // Most is a tag's indentation, which ends before a search would have begun.
                let near = |text: &[u8]| text.iter().take(8).position(|byte| *byte == b'<');
                source.until(|text| near(text).or_else(|| memchr(b'<', text)), |_| {})?;
            }
        }
        if !well_formed {
            self.repaired = true;
        }
        Ok(())
    }

    /// A `<` that starts no tag is text where text belongs, and a damaged tag anywhere else.
    fn stray_bracket(&mut self, handler: &mut impl Handler) -> Result<(), Cause> {
        match handler.content() {
            Content::Kept(excerpt) => excerpt.push_char('<'),
            Content::End(tail) => tail.push(b"<"),
            Content::Skipped => {}
            Content::Structure => return Err(Cause::Malformed("a `<` starts no tag".into())),
        }
        self.repaired = true;
        self.source().advance(1);
        Ok(())
    }
}

/// Adds the text that starts `ahead` to `excerpt`, and returns how many bytes that took. It stops at
/// a tag, and at a later reference that may be cut off by the end of `ahead`.
fn keep_text(ahead: &[u8], excerpt: &mut Excerpt, well_formed: &mut bool) -> usize {
    let needs_a_look = |bytes| is_byte(bytes, b'<') | is_byte(bytes, b'&') | is_byte(bytes, b'\r');
    let mut read = 0;
    loop {
        read += excerpt.push_until(&ahead[read..], needs_a_look);
        match &ahead[read..] {
            [] | [b'<', ..] => return read,
            [b'\r', ..] => {
                excerpt.push_raw(b"\r");
                read += 1;
            }
            reference if read > 0 && reference.len() < entities::LONGEST => return read,
            reference => {
                let resolved = entities::resolve(reference);
                excerpt.push_char(resolved.character);
                *well_formed &= resolved.well_formed;
                read += resolved.length;
            }
        }
    }
}

/// The first `length` bytes. They are valid already, but safe code must check them again, which is
/// quickest in whole blocks of 64.
#[inline]
fn as_text(bytes: &[u8], length: usize) -> io::Result<&str> {
    let blocks = bytes.get(..length.next_multiple_of(64)).and_then(|blocks| from_utf8(blocks).ok());
    match blocks.and_then(|blocks| blocks.get(..length)) {
        Some(text) => Ok(text),
        None => from_utf8(&bytes[..length]).map_err(io::Error::other),
    }
}

/// The index of the `>` that ends the tag at the start of `text`.
fn end_of_tag(text: &[u8]) -> Option<usize> {
    ElementParser::default().feed(text)
}

/// The same, if the element is empty. A `<` inside it shows damage, which must be looked into.
#[inline]
fn end_of_empty_element(text: &[u8]) -> Option<usize> {
    let is_sound = |end: &usize| memchr(b'<', &text[1..*end]).is_none();
    let end = end_of_simple_tag(&text[1..]).map(|end| end + 1);
    end.or_else(|| end_of_tag(text).filter(is_sound)).filter(|end| text[end - 1] == b'/')
}

/// Hands a tag over, and says whether anything in it had to be repaired.
#[inline]
fn open(
    handler: &mut impl Handler,
    tag: Tag,
    is_empty: bool,
    nesting: &mut Nesting,
) -> Result<bool, Cause> {
    nesting.open(tag.name(), is_empty)?;
    handler.open(&tag, is_empty)?;
    tag.finish()
}

#[cold]
fn explain(error: XmlError) -> Cause {
    match error {
        XmlError::Io(error) => Cause::of_io(&error),
        XmlError::Syntax(SyntaxError::UnclosedDoctype) => Cause::CutOff("inside the document type"),
        XmlError::Syntax(_) => Cause::CutOff("inside a tag"),
        _ => Cause::Malformed("the XML is not well-formed".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_to_the_end_of_a_tag_agrees_with_the_parser() {
        for mut number in 0..5_usize.pow(6) {
            // It starts just ahead of a block's end.
            let mut text = [b'a'; 64];
            for byte in &mut text[29..35] {
                *byte = b"a><\"'"[number % 5];
                number /= 5;
            }
            let shown = text.escape_ascii();
            let stop = text.iter().position(|byte| b"<>'".contains(byte));
            let wanted = end_of_tag(&text).filter(|end| Some(*end) == stop);
            assert_eq!(end_of_simple_tag(&text), wanted, "{shown}");
        }
    }
}
