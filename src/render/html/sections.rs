//! A document's sections as the parts of a page.

use super::cells::{Legend, recent};
use super::entry::{Card, Entry, Fold};
use super::part::{FEWEST_ENTRIES, Part, SIDE_LIST_BYTES, escaped_size, fill};
use crate::answer::{Check, Problem, Test};
use crate::model::Level;
use crate::policy::Status;
use crate::render::blocks::by_message;
use crate::render::document::{Block, Section, Table, TableKind, Tone};
use crate::text::{count, elide};

/// The bytes of the failures, and of each other list of tests. Traces take at most half of them.
const FAILURES_ROOM: usize = 1_600_000;
const TESTS_ROOM: usize = 500_000;
const LONGEST_SENTENCE: usize = 2000;

pub fn parts(sections: &[Section]) -> Vec<Part> {
    sections.iter().filter(|section| !section.is_empty()).map(part).collect()
}

fn part(section: &Section) -> Part {
    match section {
        Section::Rules(checks) => Part {
            total: None,
            ..Part::list("Rules", SIDE_LIST_BYTES, checks.iter().copied().map(rule))
        },
        Section::Problems(problems) => {
            let entries = problems.shown.iter().copied().map(problem);
            Part { kind: "problems", ..Part::list("Problems", SIDE_LIST_BYTES, entries) }
        }
        Section::Failures { title, tone: Tone::Bad, blocks } => {
            Part { total: Some(blocks.total), ..tests(title, Tone::Bad, &blocks.shown) }
        }
        Section::Failures { title, tone, blocks } => {
            let excused = blocks.shown.iter().flat_map(|block| block.shown.iter().copied());
            Part { total: Some(blocks.total), ..tests(title, *tone, &by_message(excused)) }
        }
        Section::OneLineTests { title, tone, tests: listed, .. } => {
            let blocks = by_message(listed.shown.iter().copied());
            Part { total: Some(listed.total), ..tests(title, *tone, &blocks) }
        }
        Section::Ids { title, ids } => {
            let entries = ids.shown.iter().map(|id| Entry::Name(id));
            Part { has_tests: true, ..Part::list(title, SIDE_LIST_BYTES, entries) }
        }
        Section::DistinctFailures(ways) => {
            let cards = ways
                .shown
                .iter()
                .enumerate()
                .map(|(index, way)| Entry::Test(Card::of_way(way, index + 1)));
            Part::list("How it failed, most recent first", TESTS_ROOM, cards)
        }
        Section::Table(drawn) => table(drawn),
        Section::Tasks { title, tasks } => Part {
            has_tests: true,
            ..Part::list(title, SIDE_LIST_BYTES, tasks.shown.iter().map(Entry::Task))
        },
        Section::Steps { title, steps } => {
            let entries = steps.iter().map(|step| Entry::Step(step).to_string()).collect();
            Part { title, entries, ..Part::default() }
        }
        Section::Remark { title, text } => {
            let entries = Entry::Sentence(text.as_deref().unwrap_or_default()).to_string();
            Part { title, entries, ..Part::default() }
        }
    }
}

fn rule(check: &Check) -> Entry<'_> {
    let (tone, label) = match check.status {
        Status::Fail => (Tone::Bad, "fail"),
        Status::Pass => (Tone::Good, "pass"),
        Status::NotApplied => (Tone::Quiet, "n/a"),
    };
    Entry::Line { tone, label, name: check.rule.into(), text: check.sentence.to_string() }
}

fn problem(problem: &Problem) -> Entry<'_> {
    let (tone, label) = match problem.level {
        Level::Deny => (Tone::Bad, "deny"),
        Level::Warn => (Tone::Doubtful, "warn"),
    };
    let text = elide(&problem.sentence(), LONGEST_SENTENCE);
    Entry::Line { tone, label, name: problem.code.to_string(), text }
}

fn table(table: &Table) -> Part {
    let title = match table.kind {
        TableKind::Histories => "Tests",
        TableKind::Timeline => "Runs, newest first",
        TableKind::Titled(title) | TableKind::Extra { title, .. } => title,
    };
    let columns =
        table.columns.iter().map(|column| column.wide.or(column.narrow).unwrap_or_default());
    let has_tests = columns.clone().any(|title| title == "Test");
    let rows = table.rows.shown.iter().map(|row| Entry::Row(row, has_tests));
    Part { columns: columns.collect(), has_tests, ..Part::list(title, TESTS_ROOM, rows) }
}

fn tests(title: &'static str, tone: Tone, blocks: &[Block]) -> Part {
    let room = if tone == Tone::Bad { FAILURES_ROOM } else { TESTS_ROOM };
    let (mut trace_room, mut lost_traces) = (room / 2, 0);
    let mut card = |test| {
        let mut card = Card::of_test(test as &Test, tone);
        let size = card.trace.as_ref().map_or(0, |trace| escaped_size(trace));
        match trace_room.checked_sub(size) {
            Some(rest) => trace_room = rest,
            None => lost_traces += usize::from(card.trace.take().is_some()),
        }
        card
    };
    // One large cause must leave room for the others.
    let cause_room = room * 3 / 4 / blocks.iter().filter(|block| block.total > 1).count().max(1);
    let entries = blocks.iter().map(|block| {
        if block.total == 1 {
            return Entry::Test(card(block.shown[0]));
        }
        let message = Card::of_test(block.shown[0], tone).message;
        let cards = block.shown.iter().map(|test| {
            let mut card = card(*test);
            if card.message == message {
                card.message = "".into();
            }
            Entry::Test(card)
        });
        let tests = Fold::new(cause_room, cards);
        Entry::Cause { tone, message, tests }
    });
    let (entries, drawn) = fill(room, FEWEST_ENTRIES, entries);
    let lost = || format!("The JSON has {} that did not fit.", count(lost_traces, "trace"));
    let shown = blocks[..drawn].iter().flat_map(|block| &block.shown);
    let legend = Legend::of(shown.filter_map(|test| test.history.as_deref().map(recent)));
    Part {
        title,
        entries,
        legend: legend.as_ref().map(Legend::to_string),
        remarks: Vec::from_iter((lost_traces > 0).then(lost)),
        left_out: blocks[drawn..].iter().map(|block| block.total).sum(),
        has_tests: true,
        ..Part::default()
    }
}
