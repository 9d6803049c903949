//! A test point, with all that was said about it.

use super::diagnosis::Diagnosis;
use super::line::{Point, closing_count};
use super::remark::{Directive, split_at_time, split_measures};
use crate::formats::fault_text::{FaultText, Part};
use crate::formats::values;
use crate::model::Outcome;

pub struct Entry {
    pub depth: usize,
    pub number: Option<usize>,
    pub is_ok: bool,
    pub directive: Option<Directive>,
    /// It ends in a `{`, which is part of its name unless subtests follow.
    pub has_brace: bool,
    pub diagnosis: Diagnosis,
    name: String,
    reason: String,
    /// How its process ended, if the description said so.
    ending: String,
    /// Its name, if what looks like a directive turns out to be a part of it.
    whole_name: String,
    seconds: Option<f64>,
}

impl Entry {
    pub fn new(depth: usize, point: &Point) -> Self {
        let Point { number, is_ok, directive, has_brace, seconds, .. } = *point;
        let (name, seconds) = match split_at_time(point.description) {
            Some((launcher, time, name)) => (unescape(&[launcher, name].concat()), Some(time)),
            None => (unescape(point.description), seconds),
        };
        let ending =
            if is_ok || !point.ending.is_empty() { point.ending } else { split_measures(&name).1 };
        Self {
            depth,
            number,
            is_ok,
            directive,
            has_brace,
            diagnosis: Diagnosis::default(),
            ending: ending.to_owned(),
            name,
            reason: point.reason.to_owned(),
            whole_name: directive.map(|_| unescape(point.text)).unwrap_or_default(),
            seconds,
        }
    }

    pub fn read_comment(&mut self, comment: &str) {
        // bats has no TODO, and does not escape a `#` in a name.
        let is_from_bats =
            comment.starts_with("(in test file ") || comment.starts_with("(from function ");
        if is_from_bats && !self.is_ok && self.directive.take().is_some() {
            self.name = std::mem::take(&mut self.whole_name);
        }
        self.read_text(comment);
    }

    /// Takes a line that may explain its failure.
    pub fn read_text(&mut self, text: &str) {
        if !self.is_ok && !self.diagnosis.has_block && closing_count(text).is_none() {
            self.diagnosis.say(Part::Trace, text);
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self.directive {
            // In Node, a test that is marked as skipped and then throws fails the run.
            Some(Directive::Skip) if !self.diagnosis.failure_type.is_empty() && !self.is_ok => {
                Outcome::Failed
            }
            Some(_) => Outcome::Skipped,
            None if self.is_ok => Outcome::Passed,
            None => Outcome::Failed,
        }
    }

    pub fn seconds(&self) -> Option<f64> {
        self.seconds.or(self.diagnosis.seconds)
    }

    /// `number` stands in for a description that it lacks.
    pub fn take_name(&mut self, number: usize) -> String {
        match std::mem::take(&mut self.name) {
            name if self.has_brace && self.directive.is_none() => name + " {",
            name if name.is_empty() => number.to_string(),
            name => name,
        }
    }

    pub fn into_complaint(mut self) -> FaultText {
        if self.outcome() != Outcome::Skipped {
            // A time-out must not pass for the same failure as an exit code.
            if !self.is_ok && !self.ending.is_empty() {
                self.diagnosis.say(Part::Trace, &self.ending);
            }
            return self.diagnosis.into_complaint();
        }
        let mut fault_text = FaultText::default();
        if !self.reason.is_empty() {
            fault_text.push(Part::Message, self.reason.as_bytes());
        }
        fault_text
    }
}

fn unescape(description: &str) -> String {
    let name = values::label(description);
    if !name.contains('\\') {
        return name.into_owned();
    }
    name.split(r"\\").map(|piece| piece.replace(r"\#", "#")).collect::<Vec<_>>().join(r"\")
}
