//! What a format declares about itself: one row of the table in `table.rs`.

use super::builder::Builder;
use super::error::Cause;
use super::source::{LOOK_AHEAD, Source};
use super::xml::{Scanner, is_name_byte, is_name_start};

/// Reads a report from its start to its end.
#[derive(Clone, Copy)]
pub enum Read {
    /// From the tag that is its root.
    Xml(fn(&mut Scanner, &mut Builder) -> Result<(), Cause>),
    /// From the start of a line. What it read was only a program's output, unless it called
    /// [`Builder::confirm`]. It must read something. It is given all formats, so that it can tell
    /// where a report in another one starts.
    Text(fn(&mut Source, &mut Builder, &[Format]) -> Result<(), Cause>),
    /// The format is only recognised, so that it can be refused by name.
    Refused,
}

pub struct Format {
    pub name: &'static str,
    /// Which files in a directory may be of this format, in lower case.
    pub extensions: &'static [&'static str],
    pub is_start: fn(&Start) -> bool,
    pub read: Read,
    /// How its XML starts. A file that ends within one of these is cut off.
    pub openings: &'static [&'static str],
    /// Tags that belong only inside a report. Outside one, they show that another lost its start.
    pub insides: &'static [&'static str],
}

/// A point at which a report may start: the start of a line, or a tag, outside any report.
pub struct Start<'a> {
    /// The first bytes from there on.
    pub text: &'a [u8],
    /// The name of the tag there, without its prefix. Empty if there is none.
    pub root: &'a [u8],
    /// A program's output came before it, and no report.
    pub follows_only_output: bool,
}

impl Format {
    pub const fn refused(name: &'static str, is_start: fn(&Start) -> bool) -> Self {
        Self { name, extensions: &[], is_start, read: Read::Refused, openings: &[], insides: &[] }
    }
}

impl<'a> Start<'a> {
    pub fn new(text: &'a [u8], follows_only_output: bool) -> Self {
        let text = &text[..text.len().min(LOOK_AHEAD)];
        Self { text, root: name_at(text), follows_only_output }
    }

    pub fn holds(&self, piece: &str) -> bool {
        memchr::memmem::find(self.text, piece.as_bytes()).is_some()
    }
}

/// The name of the tag that starts `ahead`, without its prefix. Empty if no tag does.
pub fn name_at(ahead: &[u8]) -> &[u8] {
    match ahead {
        [b'<', name @ ..] if name.first().copied().is_some_and(is_name_start) => {
            let length = name.iter().take_while(|b| is_name_byte(**b)).count();
            name[..length].rsplit(|b| *b == b':').next().unwrap_or(&[])
        }
        _ => &[],
    }
}
