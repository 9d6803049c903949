//! The captured output of a case, a retry or a suite, which gives the cause of a failure that names none.

use crate::formats::builder::Builder;
use crate::formats::fault::{explain_case, needs_output};
use crate::formats::tail::Tail;
use crate::formats::xml::unescape;
use crate::runners::clean;

/// Standard output and standard error.
#[derive(Default)]
pub struct Output(pub [Tail; 2]);

impl Output {
    pub fn texts(&self) -> [String; 2] {
        self.0.each_ref().map(|tail| clean(&unescape(&tail.text(), '\n').0).into_owned())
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
