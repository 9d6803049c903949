//! What the scanner asks of a format's reader.

use super::tag::Tag;
use crate::formats::error::Cause;
use crate::formats::excerpt::Excerpt;
use crate::formats::tail::Tail;

/// What to do with the text inside the innermost open element.
pub enum Content<'a> {
    Kept(&'a mut Excerpt),
    /// Only its end is kept, with its references unresolved.
    End(&'a mut Tail),
    Skipped,
    /// Only elements belong here.
    Structure,
}

/// A format's side of the scanner: it is told what lies inside one root.
pub trait Handler {
    /// An element starts. One that `is_empty` also ends here, and is not closed.
    fn open(&mut self, tag: &Tag, is_empty: bool) -> Result<(), Cause>;

    fn close(&mut self);

    fn content(&mut self) -> Content<'_>;

    /// Whether an element, if it is empty, is not even worth parsing. `tag` starts with its name, and
    /// may go on past its end.
    fn ignores(&self, _tag: &[u8]) -> bool {
        false
    }

    /// The first few bytes of a comment.
    fn comment(&mut self, _text: &str) {}
}

/// The handler for what lies outside any root.
pub struct Outside;

impl Handler for Outside {
    fn open(&mut self, _: &Tag, _: bool) -> Result<(), Cause> {
        Ok(())
    }

    fn close(&mut self) {}

    fn content(&mut self) -> Content<'_> {
        Content::Structure
    }
}
