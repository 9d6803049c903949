//! The captured output of a case or a suite, which gives the cause of a failure that names none.

use crate::formats::builder::Builder;
use crate::formats::fault::{needs_output, take_cause_from_output};
use crate::formats::tail::Tail;
use crate::formats::xml::unescape;
use crate::runners::clean;

/// Standard output and standard error.
#[derive(Default)]
pub struct Output(pub [Tail; 2]);

impl Output {
    /// Explains the case at `index`, if it needs that, and starts again.
    #[inline]
    pub fn explain(&mut self, builder: &mut Builder, index: usize) {
        let case = &mut builder.report.cases[index];
        if needs_output(case) {
            let text = |tail: &Tail| clean(&unescape(&tail.text(), '\n').0).into_owned();
            let name = case.name(&builder.ids);
            take_cause_from_output(case, self.0.each_ref().map(text), name);
        }
        self.0.iter_mut().for_each(Tail::clear);
    }
}
