//! The grid of tests by runs.

use askama::Template;

use super::cells::{Cells, Legend};
use super::chart::{Chart, Window};
use super::entry::{Entry, Fold, LONGEST_NAME};
use super::part::Part;
use crate::analysis::{Class, Trend, group_by};
use crate::answer::{HealthAnswer, HealthTest};
use crate::render::document::Task;
use crate::render::health::{outage_task, test_task};
use crate::render::phrases;
use crate::text::{count, elide};

/// The bytes of all rows. The tests that are failing together take at most half.
const ROOM: usize = 2_300_000;
/// How many of the worst tests have their durations and all their messages.
const FULL_ROWS: usize = 200;
const MESSAGES: usize = 5;

#[derive(Template)]
#[template(path = "grid_head.html")]
struct Head {
    legend: Option<Legend>,
}

#[derive(Template)]
#[template(path = "grid_row.html")]
struct Row<'a> {
    test: &'a HealthTest,
    task: Task<'a>,
    name: String,
    cells: Cells,
    lost: Option<String>,
    story: String,
    /// Each with a sentence on how often it was seen.
    messages: Vec<(&'a str, String)>,
    durations: Option<Chart>,
}

/// The tests in the order of the terminal: those that are failing together, and then the others.
pub fn parts(health: &HealthAnswer, window: &Window) -> Vec<Part> {
    let tests = health.tests.iter().filter(|test| !test.only_echoes_subtests);
    let (together, mut others): (Vec<_>, Vec<_>) =
        tests.partition(|test| test.outage.is_some() && !health.is_by_class);
    if !health.is_by_class {
        others.sort_by_key(|test| test.classification == Class::Recovered);
    }
    let together = (!together.is_empty()).then(|| failing_together(&together, health, window));
    let room = ROOM.saturating_sub(together.as_ref().map_or(0, |part| part.entries.len()));
    let others = match others.is_empty() {
        false => Some(grid(&others, room, health, window)),
        true => together.is_none().then(|| no_tests(health)),
    };
    together.into_iter().chain(others).collect()
}

fn failing_together(tests: &[&HealthTest], health: &HealthAnswer, window: &Window) -> Part {
    let mut groups = group_by(tests.iter().copied(), |test| test.outage);
    groups.sort_by_key(|tests| tests[0].outage);
    let room = ROOM / 2 / groups.len();
    let entries = groups.iter().map(|tests| {
        let outage = &health.outages[tests[0].outage.unwrap_or_default()];
        let rows = tests.iter().map(|test| row(test, false, window));
        let mut fold = Fold::new(room, rows);
        fold.tests.insert_str(0, &head(tests, window));
        Entry::Outage(outage_task(outage), fold)
    });
    Part {
        kind: "grid",
        total: None,
        has_tests: true,
        ..Part::list("Failing together", ROOM / 2, entries)
    }
}

fn grid(tests: &[&HealthTest], room: usize, health: &HealthAnswer, window: &Window) -> Part {
    let title = if health.is_by_class { "Tests, worst first" } else { "Tests, costliest first" };
    let rows = tests.iter().enumerate().map(|(rank, test)| row(test, rank < FULL_ROWS, window));
    let mut part = Part { kind: "grid", has_tests: true, ..Part::list(title, room, rows) };
    part.entries.insert_str(0, &head(tests, window));
    let brief = format!(
        "Beyond the first {FULL_ROWS} tests, each has only its newest message, and no durations."
    );
    part.remarks.extend((tests.len() > FULL_ROWS).then_some(brief));
    part
}

fn no_tests(health: &HealthAnswer) -> Part {
    let sentence = match () {
        _ if health.runs.is_empty() => {
            "Each build that is recorded with --record will add a column here."
        }
        _ if health.is_filtered => {
            "Only tests that have failed are drawn, and none has a class that was asked for."
        }
        _ => "No test is failing or flaky.",
    };
    Part { title: "Tests", entries: Entry::Sentence(sentence).to_string(), ..Part::default() }
}

fn head(tests: &[&HealthTest], window: &Window) -> String {
    Head { legend: Legend::of(tests.iter().map(|test| &test.history[window.older..])) }.to_string()
}

fn row<'a>(test: &'a HealthTest, is_full: bool, window: &Window) -> Row<'a> {
    let shown = if is_full { MESSAGES } else { 1 };
    let messages = test
        .messages
        .iter()
        .take(shown)
        .map(|(message, runs)| (&**message, format!("In {}", count(*runs, "run"))));
    let hidden = test.messages.len().saturating_sub(shown);
    let story = [
        phrases::since(test.classification, test.since.as_ref(), test.last_pass.as_ref()),
        test.trend.map(|trend| match trend {
            Trend::Steady => "It is getting neither better nor worse".into(),
            _ => format!("It is getting {trend}"),
        }),
        (hidden > 0)
            .then(|| format!("It also failed in {}, not shown", count(hidden, "other way"))),
    ];
    let mut task = test_task(test);
    task.commands.retain(|_| is_full);
    Row {
        test,
        task,
        name: elide(&test.id, LONGEST_NAME),
        cells: Cells::new(&test.history[window.older..], &window.outages, window.columns),
        lost: test.seconds_lost.map(phrases::duration),
        story: story
            .into_iter()
            .flatten()
            .map(|sentence| sentence + ".")
            .collect::<Vec<_>>()
            .join(" "),
        messages: messages.collect(),
        durations: is_full.then(|| window.test_durations(&test.seconds)).flatten(),
    }
}
