//! Each kind of entry in a page's lists.

use std::borrow::Cow;
use std::fmt::Display;

use askama::Template;

use super::cells::Cells;
use super::chart::Chart;
use super::part::fill;
use crate::answer::{ExplainedFailure, Test};
use crate::model::Outcome;
use crate::render::document::{Cell, Step, Task, Tone, Verbatim};
use crate::render::phrases::{self, LONGEST_DETAILS, LONGEST_MESSAGE, folded_text};
use crate::text::{Masked, clip, elide};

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
    Cause {
        tone: Tone,
        message: Cow<'a, str>,
        tests: Fold,
    },
    /// Tests that are failing together.
    Outage(Task<'a>, Fold),
    Test(Card<'a>),
    Task(&'a Task<'a>),
    /// A slow test, with its file and its durations.
    Slowdown(Task<'a>, Option<&'a str>, Option<Chart>),
    /// Only the ids of some tests, one on each line, and the class or outcome of them all.
    Ids {
        class: String,
        total: usize,
        ids: String,
    },
    Step(&'a Step<'a>),
    /// The flag says whether the row is about a test.
    Row(&'a [Cell], bool),
}

/// Many tests that are one thing to look into.
#[derive(Template)]
#[template(path = "fold.html")]
pub struct Fold {
    total: usize,
    /// Already drawn.
    pub tests: String,
    left_out: usize,
}

impl Fold {
    /// More tests than this start folded.
    const MOST_UNFOLDED: usize = 5;

    /// As many of the `tests` as fit in `room` bytes.
    pub fn new(room: usize, tests: impl ExactSizeIterator<Item = impl Display>) -> Self {
        let total = tests.len();
        let (tests, drawn) = fill(room, 1, tests);
        Self { total, tests, left_out: total - drawn }
    }
}

/// A test with what it said.
#[derive(Default)]
pub struct Card<'a> {
    name: String,
    tone: Tone,
    class: Option<(String, Tone)>,
    is_excused: bool,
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
            is_excused: test.excuse.is_some(),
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
        let name = format!("{number}. In {}", phrases::runs_of(way));
        Self {
            facts: Vec::from_iter(phrases::file_and_line(way.file.as_deref(), way.line)),
            ..Self::new(
                name,
                if way.outage { Tone::Quiet } else { Tone::Bad },
                &way.message,
                way.details.as_deref(),
            )
        }
    }

    fn new(name: String, tone: Tone, message: &'a str, details: Option<&'a str>) -> Self {
        let trace = folded_text(message, details).map(|text| elide(text, LONGEST_DETAILS));
        Self { name, tone, message: clip(message, LONGEST_MESSAGE), trace, ..Self::default() }
    }
}
