//! What a format declares about itself: one row of the table in `table.rs`.

use super::builder::Builder;
use super::error::Cause;
use super::xml::Scanner;

/// Reads a report from its start to its end. A format that is not XML reads the scanner's source.
pub type Read = fn(&mut Scanner, &mut Builder) -> Result<(), Cause>;

pub struct Format {
    pub name: &'static str,
    /// Which files in a directory may be of this format, in lower case.
    pub extensions: &'static [&'static str],
    pub is_start: fn(&Start) -> bool,
    /// `None` for a format that is only recognised, so that it can be refused by name.
    pub read: Option<Read>,
    /// How a report starts. A file that ends within one of these is cut off.
    pub openings: &'static [&'static str],
    /// What belongs only inside a report. Beside one, it is the remains of another.
    pub insides: &'static [&'static str],
}

/// A point at which a report may start: the start of a file, or a tag outside any report.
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
        Self { name, extensions: &[], is_start, read: None, openings: &[], insides: &[] }
    }
}

impl Start<'_> {
    pub fn holds(&self, piece: &str) -> bool {
        memchr::memmem::find(self.text, piece.as_bytes()).is_some()
    }
}
