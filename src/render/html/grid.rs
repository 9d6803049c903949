//! The grid of tests by runs.

use askama::Template;

use super::cells::Cells;
use super::chart::{Chart, Window};
use super::entry::{Entry, LONGEST_NAME};
use super::part::Part;
use crate::analysis::Trend;
use crate::answer::{HealthAnswer, HealthTest};
use crate::render::document::Task;
use crate::render::health::test_task;
use crate::render::phrases;
use crate::text::{count, elide};

const ROOM: usize = 2_300_000;
/// How many of the worst tests have their durations and all their messages.
const FULL_ROWS: usize = 200;
const MESSAGES: usize = 5;

#[derive(Template)]
#[template(path = "grid_head.html")]
struct Head {
    legend: Vec<(Cells, &'static str)>,
}

#[derive(Template)]
#[template(path = "grid_row.html")]
struct Row<'a> {
    test: &'a HealthTest,
    task: Task<'a>,
    name: String,
    cells: Cells,
    lost: String,
    story: String,
    /// Each with a sentence on how often it was seen.
    messages: Vec<(&'a str, String)>,
    command: Option<&'a str>,
    durations: Option<Chart>,
}

/// The worst class first, and in each the costliest test.
pub fn part(health: &HealthAnswer, window: &Window) -> Part {
    let mut tests: Vec<_> = health.tests.iter().filter(|test| !test.only_echoes_subtests).collect();
    tests.sort_by_key(|test| test.classification);
    let outages: Vec<bool> = window.runs.iter().map(|run| run.is_outage).collect();
    let rows =
        tests.iter().enumerate().map(|(rank, test)| row(test, rank < FULL_ROWS, window, &outages));
    let mut part = Part {
        kind: "grid",
        has_tests: !tests.is_empty(),
        ..Part::list("Tests, worst first", ROOM, rows)
    };
    let unlisted = phrases::unlisted(&health.summary, tests.len());
    if tests.is_empty() {
        let sentence = match () {
            _ if health.runs.is_empty() => {
                "Each build that is recorded with --record will add a column here."
            }
            _ if health.is_filtered => {
                "Only tests that have failed are drawn, and none has a class that was asked for."
            }
            _ => "No test is failing or flaky.",
        };
        let entries = Entry::Sentence(sentence).to_string();
        return Part {
            title: "Tests",
            entries,
            remarks: Vec::from_iter(unlisted),
            ..Part::default()
        };
    }
    part.entries.insert_str(0, &head(outages.contains(&true)).to_string());
    let brief = format!(
        "Beyond the first {FULL_ROWS} tests, each has only its newest message, and no durations."
    );
    part.remarks.extend((tests.len() > FULL_ROWS).then_some(brief).into_iter().chain(unlisted));
    part
}

fn head(has_outages: bool) -> Head {
    let letters = [("P", "passed"), ("R", "passed on retry"), ("F", "failed"), ("S", "skipped")];
    let letters = letters.map(|(letter, meaning)| (Cells::strip(letter), meaning));
    let outage = has_outages.then(|| (Cells::new("-", &[true], 1), "outage"));
    Head { legend: letters.into_iter().chain(outage).collect() }
}

fn row<'a>(test: &'a HealthTest, is_full: bool, window: &Window, outages: &[bool]) -> Row<'a> {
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
    let seconds = test.seconds.get(window.older..).filter(|_| is_full);
    Row {
        test,
        task: test_task(test),
        name: elide(&test.id, LONGEST_NAME),
        cells: Cells::new(&test.history[window.older..], outages, window.columns),
        lost: test.seconds_lost.map(phrases::duration).unwrap_or_default(),
        story: story
            .into_iter()
            .flatten()
            .map(|sentence| sentence + ".")
            .collect::<Vec<_>>()
            .join(" "),
        messages: messages.collect(),
        command: test.next_step.as_deref().filter(|_| is_full),
        durations: seconds.and_then(|seconds| window.durations("Its duration", seconds)),
    }
}
