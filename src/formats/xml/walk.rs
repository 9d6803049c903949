//! A simpler way to read a format, in which an element's meaning follows from its parent's.

use super::handler::{Content, Handler};
use super::scan::Scanner;
use super::tag::Tag;
use crate::formats::error::Cause;

pub trait Elements {
    /// What an open element means.
    type Open: Copy;

    /// `parent` is `None` for the root.
    fn open(&mut self, parent: Option<Self::Open>, tag: &Tag) -> Result<Self::Open, Cause>;

    fn close(&mut self, element: Self::Open);

    fn content(&mut self, element: Self::Open) -> Content<'_>;
}

/// Reads the root that starts here.
pub fn walk<E: Elements>(scanner: &mut Scanner, elements: &mut E) -> Result<(), Cause> {
    scanner.root(&mut Walk { elements, open: Vec::new() })
}

struct Walk<'e, E: Elements> {
    elements: &'e mut E,
    open: Vec<E::Open>,
}

impl<E: Elements> Handler for Walk<'_, E> {
    #[inline]
    fn open(&mut self, tag: &Tag, is_empty: bool) -> Result<(), Cause> {
        let element = self.elements.open(self.open.last().copied(), tag)?;
        if is_empty {
            self.elements.close(element);
        } else {
            self.open.push(element);
        }
        Ok(())
    }

    fn close(&mut self) {
        if let Some(element) = self.open.pop() {
            self.elements.close(element);
        }
    }

    #[inline]
    fn content(&mut self) -> Content<'_> {
        self.open.last().map_or(Content::Structure, |element| self.elements.content(*element))
    }
}
