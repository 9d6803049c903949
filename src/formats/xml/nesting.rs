//! The elements that are open, which end tags must match.

use crate::formats::error::{Cause, DEEPEST};
use crate::text::Masked;

#[derive(Default)]
pub struct Nesting {
    /// Their names, one after another, and where each starts.
    names: String,
    starts: Vec<usize>,
    /// How many more lie around them, which another scanner has opened.
    outer: usize,
}

impl Nesting {
    pub fn below(outer: usize) -> Self {
        Self { outer, ..Self::default() }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.outer + self.starts.len()
    }

    #[inline]
    pub fn innermost(&self) -> Option<&str> {
        self.starts.last().map(|start| &self.names[*start..])
    }

    /// One that `is_empty` ends at once.
    #[inline]
    pub fn open(&mut self, name: &str, is_empty: bool) -> Result<(), Cause> {
        if self.depth() >= DEEPEST {
            return Err(Cause::TooDeep);
        }
        if !is_empty {
            self.starts.push(self.names.len());
            self.names.push_str(name);
        }
        Ok(())
    }

    pub fn close(&mut self, name: &str) -> Result<(), Cause> {
        match self.innermost() {
            Some(open) if open == name => {
                self.close_innermost();
                Ok(())
            }
            Some(open) => {
                let (open, name) = (Masked::new(open).clipped(40), Masked::new(name).clipped(40));
                Err(Cause::Malformed(format!("mismatched tags: <{open}> is closed by </{name}>")))
            }
            None => Err(Cause::Malformed("an end tag closes nothing".into())),
        }
    }

    #[inline]
    pub fn close_innermost(&mut self) {
        self.names.truncate(self.starts.pop().unwrap_or(0));
    }
}
