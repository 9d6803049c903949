//! The captured output of a case, a retry or a suite, which gives the cause of a failure that names none.

use super::builder::Builder;
use super::fault::{explain_case, needs_output};
use super::tail::Tail;
use super::xml::unescape;
use crate::runners::clean;
use crate::text::Masked;

/// Standard output and standard error.
#[derive(Default)]
pub struct Output(pub [Tail; 2]);

impl Output {
    pub fn texts(&self) -> [Masked; 2] {
        self.0.each_ref().map(|tail| tail.text(|raw| clean(&unescape(raw, '\n').0).into_owned()))
    }

    /// Explains the case at `index`, if it needs that, and starts again.
    #[inline]
    pub fn explain(&mut self, builder: &mut Builder, index: usize) {
        let case = &mut builder.report.cases[index];
        if needs_output(case) {
            let name = case.name(&builder.ids);
            explain_case(case, &self.texts(), name);
        }
        self.0.iter_mut().for_each(Tail::clear);
    }
}
