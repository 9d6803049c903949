//! Each kind of entry in a page's lists.

use std::borrow::Cow;

use askama::Template;

use super::cells::Cells;
use crate::answer::{ExplainedFailure, Test};
use crate::model::Outcome;
use crate::render::document::{Cell, Step, Task, Tone, Verbatim};
use crate::render::phrases::{self, LONGEST_DETAILS, LONGEST_MESSAGE, folded_text};
use crate::text::{Masked, clip, count, elide};

pub const LONGEST_NAME: usize = 1000;

#[derive(Template)]
#[template(path = "entry.html")]
pub enum Entry<'a> {
    /// A rule or a problem.
    Line {
        tone: Tone,
        label: &'static str,
        name: String,
        text: String,
    },
    Name(&'a str),
    Sentence(&'a str),
    /// `tests` are already drawn.
    Cause {
        total: usize,
        message: Cow<'a, str>,
        tests: String,
        left_out: usize,
    },
    Test(Card<'a>),
    Task(&'a Task<'a>),
    Step(&'a Step<'a>),
    Row(&'a [Cell]),
}

/// A test with what it said.
#[derive(Default)]
pub struct Card<'a> {
    name: String,
    tone: Tone,
    class: Option<(String, Tone)>,
    cells: Option<Cells>,
    facts: Vec<String>,
    owners: &'a [String],
    pub message: Cow<'a, str>,
    sentences: Vec<String>,
    pub trace: Option<String>,
}

impl<'a> Card<'a> {
    pub fn of_test(test: &'a Test, tone: Tone) -> Self {
        let said = test
            .headline()
            .or(test.details.as_deref().filter(|_| test.outcome == Outcome::Skipped));
        Self {
            class: test.classification.map(|class| (phrases::class(class), class.into())),
            cells: test.history.as_deref().map(Cells::strip),
            facts: phrases::facts(test, test.kind.as_deref()),
            owners: test.owners.as_deref().unwrap_or_default(),
            sentences: test
                .reason
                .iter()
                .map(Masked::to_string)
                .chain(phrases::parents(test))
                .collect(),
            ..Self::new(
                elide(&test.id, LONGEST_NAME),
                tone,
                said.unwrap_or_default(),
                test.details.as_deref(),
            )
        }
    }

    /// One way in which a test has failed, the `number`th from the most recent.
    pub fn of_way(way: &'a ExplainedFailure, number: usize) -> Self {
        let name = format!("{number}. In {}", count(way.count, "run"));
        Self {
            facts: Vec::from_iter(phrases::file_and_line(way.file.as_deref(), way.line)),
            ..Self::new(name, Tone::Bad, &way.message, way.details.as_deref())
        }
    }

    fn new(name: String, tone: Tone, message: &'a str, details: Option<&'a str>) -> Self {
        let trace = folded_text(message, details).map(|text| elide(text, LONGEST_DETAILS));
        Self { name, tone, message: clip(message, LONGEST_MESSAGE), trace, ..Self::default() }
    }
}
