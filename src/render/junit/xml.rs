//! Spelling out JUnit XML, with its counts and its escaping.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};

use crate::render::guard::{defuse_markup, is_unseen};
use crate::text::Masked;

/// The name of the whole report, and the suite and class of the cases that stand for rules and problems.
pub const OURS: &str = "mcp-qa";

/// A test, a rule or a problem.
#[derive(Default)]
pub struct Entry {
    pub classname: Masked,
    pub name: Masked,
    pub file: Masked,
    pub seconds: Option<f64>,
    pub children: Vec<Child>,
}

pub struct Child {
    pub element: &'static str,
    pub kind: Masked,
    pub message: Masked,
    pub text: Masked,
    pub seconds: Option<f64>,
}

pub fn write_suites(
    suites: Vec<(Masked, Vec<Entry>)>,
    seconds: Option<f64>,
    started: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = suites.iter().flat_map(|(_, entries)| entries);
    xml.write_event(Event::Start(header("testsuites", OURS, "", all, seconds)))?;
    for (name, entries) in &suites {
        let seconds = entries.iter().filter_map(|entry| entry.seconds).reduce(|a, b| a + b);
        xml.write_event(Event::Start(header("testsuite", name, started, entries.iter(), seconds)))?;
        entries.iter().try_for_each(|entry| write_entry(entry, &mut xml))?;
        xml.write_event(Event::End(BytesStart::new("testsuite").to_end()))?;
    }
    xml.write_event(Event::End(BytesStart::new("testsuites").to_end()))?;
    xml.into_inner().write_all(b"\n")
}

/// An empty `timestamp` is left out.
fn header<'a>(
    element: &'static str,
    name: &str,
    timestamp: &str,
    entries: impl Iterator<Item = &'a Entry> + Clone,
    seconds: Option<f64>,
) -> BytesStart<'static> {
    let having = |element| {
        let has_it = |entry: &&Entry| entry.children.iter().any(|child| child.element == element);
        entries.clone().filter(has_it).count().to_string()
    };
    let attributes = [
        ("name", name),
        ("timestamp", timestamp),
        ("tests", &entries.clone().count().to_string()),
        ("failures", &having("failure")),
        ("errors", &having("error")),
        ("skipped", &having("skipped")),
    ];
    tag(element, attributes, seconds)
}

fn write_entry(entry: &Entry, xml: &mut Writer<impl Write>) -> io::Result<()> {
    let names = [("classname", &*entry.classname), ("name", &entry.name), ("file", &entry.file)];
    let case = tag("testcase", names, entry.seconds);
    if entry.children.is_empty() {
        return xml.write_event(Event::Empty(case));
    }
    xml.write_event(Event::Start(case.borrow()))?;
    for Child { element, kind, message, text, seconds } in &entry.children {
        let mut tags = vec![tag(element, [("message", &**message), ("type", kind)], *seconds)];
        // As Surefire has it, whose element this is.
        tags.extend((*element == "flakyFailure").then(|| BytesStart::new("stackTrace")));
        tags.iter().try_for_each(|tag| xml.write_event(Event::Start(tag.borrow())))?;
        xml.write_event(Event::Text(BytesText::from_escaped(escape(text, false))))?;
        tags.iter().rev().try_for_each(|tag| xml.write_event(Event::End(tag.to_end())))?;
    }
    xml.write_event(Event::End(case.to_end()))
}

/// Empty attributes are left out, but for a name, which many readers insist on.
fn tag<'a>(
    element: &'static str,
    attributes: impl IntoIterator<Item = (&'a str, &'a str)>,
    seconds: Option<f64>,
) -> BytesStart<'static> {
    let mut content = element.to_owned();
    for (key, value) in
        attributes.into_iter().filter(|(key, value)| !value.is_empty() || *key == "name")
    {
        content.extend([" ", key, "=\"", &escape(value, true), "\""]);
    }
    let seconds = seconds.filter(|seconds| seconds.is_finite());
    content.extend(seconds.map(|seconds| format!(" time=\"{}\"", (seconds * 1e6).round() / 1e6)));
    BytesStart::from_content(content, element.len())
}

/// Reads back as the same text, but for the characters that XML cannot hold at all.
fn escape(text: &str, is_attribute: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' if is_attribute => escaped += "&quot;",
            '\n' | '\t' if !is_attribute => escaped.push(character),
            '\n' | '\t' | '\r' => escaped += &format!("&#{};", u32::from(character)),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.extend(character.escape_default()),
            _ if is_unseen(character) => escaped += &format!("&#{};", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    defuse_markup(&escaped)
}
