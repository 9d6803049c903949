//! An answer as people see it, in no markup yet. None of its text is escaped.
//!
//! `layout` makes one from each answer, and each markup draws it in its own way.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::phrases;
use crate::analysis::Class;
use crate::answer::{Check, ExplainedFailure, Problem, Test};
use crate::model::{Decision, Named};
use crate::text::Masked;

/// How much of an answer people are shown. JSON is never shortened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The most entries of each list, if the user said.
    pub limit: Option<usize>,
    /// Whether to list the tests that never failed, too.
    pub all: bool,
}

impl Extent {
    pub fn rows(self) -> usize {
        self.limit.unwrap_or(if self.all { usize::MAX } else { 20 })
    }
}

pub struct Document<'a> {
    pub headline: Headline<'a>,
    /// What was read or done, a sentence each.
    pub notes: Vec<String>,
    /// The most important first. One that is empty is not drawn.
    pub sections: Vec<Section<'a>>,
}

impl Document<'_> {
    /// The command that explains the problems and the findings that it shows, if it shows any.
    pub fn lookup(&self) -> Option<String> {
        let mut names = BTreeSet::new();
        for section in &self.sections {
            match section {
                Section::Problems(problems) => {
                    names.extend(problems.shown.iter().map(|it| it.code.name()))
                }
                Section::Failures { blocks, .. } => {
                    names.extend(blocks.tests().filter_map(|test| test.finding).map(Named::name));
                }
                _ => {}
            }
        }
        (!names.is_empty()).then(|| format!("mcp-qa lookup {}", Vec::from_iter(names).join(" ")))
    }
}

/// The answer in a line.
pub enum Headline<'a> {
    Verdict {
        decision: Decision,
        grounds: String,
        totals: String,
    },
    Totals {
        is_red: bool,
        text: String,
    },
    Summary {
        tone: Tone,
        text: String,
    },
    /// Our own words, and a sentence that may quote a report.
    Finding {
        tone: Tone,
        title: String,
        sentence: &'a str,
    },
    Test {
        id: &'a str,
        history: &'a str,
        class: Class,
        reason: &'a str,
    },
    None,
}

pub enum Section<'a> {
    Rules(Vec<&'a Check>),
    Problems(Listed<&'a Problem>),
    /// Tests with their location, message and past. `hidden` and `total` count tests.
    Failures {
        title: &'static str,
        tone: Tone,
        blocks: Listed<Block<'a>>,
    },
    Ids {
        title: &'static str,
        ids: Listed<&'a Masked>,
    },
    /// Tests that are worth only a line each, behind `mark`.
    OneLineTests {
        title: &'static str,
        mark: &'static str,
        tone: Tone,
        tests: Listed<&'a Test>,
    },
    /// Each way in which one test has failed.
    DistinctFailures(Listed<&'a ExplainedFailure>),
    Table(Table),
    Tasks {
        title: &'static str,
        tasks: Listed<Task<'a>>,
    },
    /// Commands and traces, which are never wrapped or cut.
    Steps {
        title: &'static str,
        steps: Vec<Step<'a>>,
    },
    /// A sentence under a title of its own.
    Remark {
        title: &'static str,
        text: Option<String>,
    },
}

/// One failure, or several with one cause.
pub struct Block<'a> {
    /// Never empty.
    pub shown: Vec<&'a Test>,
    pub total: usize,
}

/// A test, an outage or a quarantine that somebody should act on.
pub struct Task<'a> {
    pub name: Cow<'a, str>,
    /// What kind of trouble it is, in our own words.
    pub label: String,
    pub tone: Tone,
    pub history: Option<&'a str>,
    /// Short phrases that stand beside the label, and those on a line of their own.
    pub costs: Vec<String>,
    pub facts: Vec<String>,
    /// For a filter. The phrases name them too.
    pub owners: &'a [String],
    /// What to do about it, the first step first.
    pub commands: Vec<&'a str>,
}

pub struct Step<'a> {
    /// A few words on what the text is, or what it is for.
    pub label: String,
    pub text: Verbatim<'a>,
}

#[derive(Clone, Copy)]
pub enum Verbatim<'a> {
    /// To paste into a shell.
    Command(&'a str),
    Trace(&'a str),
}

/// A number that a page shows large.
pub struct Figure {
    pub label: &'static str,
    pub value: String,
    pub tone: Tone,
}

impl Figure {
    /// A count of zero gets no colour.
    pub fn count(label: &'static str, count: usize, tone: Tone) -> Self {
        Self { label, value: count.to_string(), tone: if count == 0 { Tone::Quiet } else { tone } }
    }

    pub fn time(label: &'static str, seconds: f64) -> Self {
        Self { label, value: phrases::duration(seconds), tone: Tone::Plain }
    }
}

/// As much of a list as is shown.
pub struct Listed<T> {
    pub shown: Vec<T>,
    pub hidden: usize,
    pub total: usize,
}

impl<'a> Listed<Block<'a>> {
    /// Those that are shown.
    pub fn tests(&self) -> impl Iterator<Item = &'a Test> {
        self.shown.iter().flat_map(|block| block.shown.iter().copied())
    }
}

impl<T> Listed<T> {
    /// What `show` makes of the first `most` entries.
    pub fn first<'a, E>(most: usize, entries: &'a [E], show: impl Fn(&'a E) -> T) -> Self {
        let shown: Vec<T> = entries.iter().take(most).map(show).collect();
        Self { hidden: entries.len() - shown.len(), total: entries.len(), shown }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    Bad,
    Doubtful,
    Good,
    Quiet,
    #[default]
    Plain,
}

pub struct Table {
    pub kind: TableKind,
    pub columns: Vec<Column>,
    /// The most important first. Each row has one [`Cell::Name`].
    pub rows: Listed<Vec<Cell>>,
}

impl Table {
    /// The histories in the rows that are shown.
    pub fn strips(&self) -> impl Iterator<Item = &str> {
        self.rows.shown.iter().flatten().filter_map(|cell| match cell {
            Cell::Strip(history) => Some(&**history),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TableKind {
    /// The answer itself, with the legend of its strips.
    Histories,
    /// Runs, newest first.
    Timeline,
    /// A list of its own, under a title.
    Titled(&'static str),
    /// A ranking that is only nice to know, of which a terminal shows `enough` rows.
    Extra { title: &'static str, enough: usize },
}

/// A column's title: `wide` for Markdown and `narrow` for a terminal, each of which leaves out a
/// column without one. A page takes either.
pub struct Column {
    pub wide: Option<&'static str>,
    pub narrow: Option<&'static str>,
}

impl Column {
    pub fn new(title: &'static str) -> Self {
        Self { wide: Some(title), narrow: Some(title) }
    }
}

pub enum Cell {
    /// Words of our own.
    Label(String, Tone),
    /// A history's letters.
    Strip(String),
    /// What the row is about: an id or a path, of any length.
    Name(Masked),
    /// A sentence that may quote a report.
    Sentence(Masked),
    /// What a report said, if anything.
    Quote(Option<Masked>),
}

impl From<Class> for Tone {
    fn from(class: Class) -> Self {
        match class {
            Class::Regressed | Class::Broken | Class::NewFailure => Self::Bad,
            Class::Flaky => Self::Doubtful,
            Class::Recovered | Class::Stable => Self::Good,
            Class::InsufficientData => Self::Quiet,
        }
    }
}

impl<'a> Section<'a> {
    pub fn problems(problems: &'a [Problem], extent: Extent) -> Self {
        Self::Problems(Listed::first(extent.rows(), problems, |problem| problem))
    }

    pub fn is_empty(&self) -> bool {
        0 == match self {
            Self::Rules(checks) => checks.len(),
            Self::Problems(problems) => problems.total,
            Self::Failures { blocks, .. } => blocks.total,
            Self::Ids { ids, .. } => ids.total,
            Self::OneLineTests { tests, .. } => tests.total,
            Self::DistinctFailures(ways) => ways.total,
            Self::Table(table) => table.rows.total,
            Self::Tasks { tasks, .. } => tasks.total,
            Self::Steps { steps, .. } => steps.len(),
            Self::Remark { text, .. } => text.iter().count(),
        }
    }
}
