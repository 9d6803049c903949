//! What one line of TAP says.

use super::remark::{Directive, Remark};

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Version,
    /// How many test points there are.
    Plan(usize),
    Point(Point<'a>),
    BailOut(&'a str),
    Comment(&'a str),
    /// The end of subtests that follow their parent, as vitest and Perl's Test2 write them.
    ClosingBrace,
    /// Something that a test printed.
    Other,
}

/// An `ok` or a `not ok`, or testem's `skip` or `todo`.
#[derive(Debug, PartialEq)]
pub struct Point<'a> {
    pub is_ok: bool,
    /// It starts with one of testem's words, as a line that a test printed might too.
    pub is_worded: bool,
    pub directive: Option<Directive>,
    pub number: Option<usize>,
    /// Still escaped.
    pub description: &'a str,
    /// A dash came before it.
    pub has_dash: bool,
    /// The description and all that follows it.
    pub text: &'a str,
    /// What follows the directive's word.
    pub reason: &'a str,
    /// How its process ended, such as `exit=1`.
    pub ending: &'a str,
    pub seconds: Option<f64>,
    /// It ends in a `{`, which its subtests may follow.
    pub has_brace: bool,
}

impl<'a> Line<'a> {
    /// `text` has no indentation.
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim_end();
        if let Some(comment) = text.strip_prefix('#') {
            Self::Comment(comment.strip_prefix(' ').unwrap_or(comment))
        } else if let Some(point) = Point::parse(text) {
            Self::Point(point)
        } else if let Some(count) = text.strip_prefix("1..").and_then(plan) {
            Self::Plan(count)
        } else if text.starts_with("TAP version ") {
            Self::Version
        } else if let Some(reason) = strip_prefix_in_any_case(text, "Bail out!") {
            Self::BailOut(reason.trim_start())
        } else if text == "}" {
            Self::ClosingBrace
        } else {
            Self::Other
        }
    }

    /// Any program may print `ok`, or `ok 200`.
    pub fn is_surely_tap(&self) -> bool {
        match self {
            Self::Version | Self::Plan(_) | Self::BailOut(_) => true,
            Self::Point(Point { is_worded: true, .. }) => false,
            Self::Point(point) => {
                point.number == Some(1)
                    || !point.is_ok && (point.number.is_some() || point.has_dash)
            }
            Self::Comment(_) | Self::ClosingBrace | Self::Other => false,
        }
    }
}

/// A comment such as `fail 2`, with which Node, tape and mocha end a stream.
pub fn closing_count(comment: &str) -> Option<(&str, usize)> {
    let (word, count) = comment.split_once(' ')?;
    ["tests", "pass", "fail"].contains(&word).then(|| count.trim().parse().ok())?.map(|n| (word, n))
}

fn plan(rest: &str) -> Option<usize> {
    let (count, rest) = leading_number(rest)?;
    (rest.is_empty() || rest.trim_start().starts_with('#')).then_some(count)
}

impl<'a> Point<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let is_ok = !text.starts_with("not ");
        let (word, directive) = match text.as_bytes().first()? {
            b'n' => ("not ok", None),
            b's' => ("skip", Some(Directive::Skip)),
            b't' => ("todo", Some(Directive::Todo)),
            _ => ("ok", None),
        };
        let rest = text.strip_prefix(word)?;
        // Plain `go test` prints `ok  \tPACKAGE`.
        if !(rest.is_empty() || rest.starts_with([' ', '-'])) || rest.starts_with("  \t") {
            return None;
        }
        let rest = rest.trim_start();
        let number =
            leading_number(rest).filter(|(_, after)| !after.starts_with(char::is_alphabetic));
        if directive.is_some() && number.is_none() {
            return None;
        }
        let rest = number.map_or(rest, |(_, after)| after.trim_start());
        let (rest, has_dash) = strip(rest.strip_prefix('-'), rest);
        let (rest, has_brace) = strip(rest.strip_suffix(" {"), rest);
        let mut point = Self {
            is_ok,
            is_worded: directive.is_some(),
            directive,
            text: rest.trim(),
            number: number.map(|(number, _)| number),
            description: rest.trim(),
            has_dash,
            reason: "",
            ending: "",
            seconds: None,
            has_brace,
        };
        point.read_remarks();
        Some(point)
    }

    /// The description ends at the first `#` that starts a known remark.
    fn read_remarks(&mut self) {
        let text = self.description;
        let hashes = text.match_indices('#').map(|(at, _)| at);
        for at in hashes.filter(|at| *at == 0 || text[..*at].ends_with([' ', '\t'])) {
            let Some(remark) = Remark::parse(&text[at + 1..], self.is_ok) else { continue };
            self.description = self.description.get(..at).unwrap_or(self.description).trim_end();
            match remark {
                Remark::Directive(directive, reason) => {
                    (self.directive, self.reason) = (Some(directive), reason);
                    return;
                }
                Remark::Seconds(seconds) => self.seconds = seconds,
                Remark::Ending => self.ending = text[at + 1..].trim_start(),
                Remark::Aside => {}
            }
        }
        // Older versions of pgTAP leave out the `#`.
        if self.is_ok && text.starts_with("SKIP: ") {
            self.directive = Some(Directive::Skip);
        }
    }

    /// bats ends a description with its time: `adds in 71ms`.
    pub fn take_time_from_description(&mut self) {
        let Some((name, time)) = self.description.rsplit_once(" in ") else { return };
        if let Some((milliseconds, "ms")) = leading_number(time) {
            (self.description, self.seconds) = (name, Some(milliseconds as f64 / 1e3));
        }
    }
}

fn strip<'a>(stripped: Option<&'a str>, whole: &'a str) -> (&'a str, bool) {
    (stripped.unwrap_or(whole), stripped.is_some())
}

/// A number that is too large to hold is still outside any plan.
fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(usize::MAX), rest))
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
