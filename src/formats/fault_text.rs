//! What a runner says about one attempt, in formats that give its message and its trace apart.

use super::excerpt::{Excerpt, bounded_message};
use super::fault::{explain_fault, fault};
use super::output::Output;
use super::xml::Content;
use crate::model::{Attempt, Fault, Outcome};
use crate::text::Masked;

/// Where a piece of text goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Message,
    Trace,
    /// 0 for standard output, 1 for standard error.
    Output(usize),
}

/// Most tests pass, so this holds no memory until something is said.
#[derive(Default)]
pub struct FaultText {
    pub kind: String,
    message: Option<Excerpt>,
    trace: Option<Excerpt>,
    output: Output,
}

impl FaultText {
    /// For the text of an XML element.
    pub fn content(&mut self, part: Part) -> Content<'_> {
        match part {
            Part::Message => Content::Kept(self.message.get_or_insert_with(Excerpt::new)),
            Part::Trace => Content::Kept(self.trace.get_or_insert_with(Excerpt::new)),
            Part::Output(stream) => Content::End(&mut self.output.0[stream]),
        }
    }

    pub fn push(&mut self, part: Part, text: &[u8]) {
        match self.content(part) {
            Content::Kept(excerpt) => excerpt.push_raw(text),
            Content::End(tail) => tail.push(text),
            Content::Skipped | Content::Structure => {}
        }
    }

    pub fn has_message(&self) -> bool {
        self.message.is_some()
    }

    /// The attempt of the test of this name that it was about.
    #[inline]
    pub fn into_attempt(self, outcome: Outcome, seconds: Option<f64>, test: &str) -> Attempt {
        let is_silent = self.message.is_none() && self.trace.is_none();
        let faults = match outcome {
            Outcome::Passed => Vec::new(),
            Outcome::Skipped if is_silent => Vec::new(),
            _ => vec![self.into_fault(outcome == Outcome::Skipped, test)],
        };
        Attempt::new(outcome, seconds, faults)
    }

    pub fn into_fault(self, is_skip: bool, test: &str) -> Fault {
        let text = |excerpt: Option<Excerpt>| excerpt.map(Excerpt::finish).unwrap_or_default().0;
        let (message, trace) = (bounded_message(text(self.message)), text(self.trace));
        let mut fault = fault(is_skip, &self.kind, message, trace, test);
        if fault.lacks_cause {
            explain_fault(&mut fault, &self.output.texts(), test);
        }
        fault
    }

    /// What went wrong, for a problem's message.
    pub fn into_cause(self) -> Masked {
        self.into_fault(false, "").cause().clone()
    }
}
