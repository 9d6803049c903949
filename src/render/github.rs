//! What GitHub Actions reads: annotations, the step summary and outputs.

use super::blocks::blocks;
use super::document::Extent;
use super::guard::{defuse_brackets, one_line, visible};
use super::layout::Layout;
use super::{markdown, phrases};
use crate::answer::{GateAnswer, Test};
use crate::model::Level;
use crate::policy::Status;
use crate::policy::rules::MAX_FAILURES;
use crate::text::{clip, elide};

/// GitHub shows this many errors of a step, and as many warnings.
const MOST: usize = 10;
const LONGEST_MESSAGE: usize = 3500;

/// Workflow commands, the most useful first: what fails the build besides tests, which is at
/// most half of them, and then a failure for each cause.
pub fn annotations(answer: &GateAnswer) -> String {
    let problems = |level, command| {
        let kinds = answer.problems.chunk_by(|a, b| a.code == b.code).map(|kind| &kind[0]);
        let kinds = kinds.filter(move |problem| problem.level == level);
        kinds.map(move |problem| {
            annotation(command, &problem.code.to_string(), None, &problem.sentence())
        })
    };
    let rules =
        answer.checks.iter().filter(|c| c.status == Status::Fail && c.rule != MAX_FAILURES.name);
    let rules = rules.map(|check| annotation("error", check.rule, None, &check.sentence));
    let extent = Extent { limit: Some(MOST), all: false };
    let causes = blocks(answer.failures.iter().collect(), extent).shown;
    let failures = causes.iter().map(|block| match block.total {
        1 => failure("error", &block.shown[0].id, block.shown[0]),
        total => {
            let title = format!("{}, such as {}", phrases::failed_alike(total), block.shown[0].id);
            failure("error", &title, block.shown[0])
        }
    });
    let errors = problems(Level::Deny, "error")
        .chain(rules)
        .take(MOST - causes.len().min(MOST / 2))
        .chain(failures);
    let excused = answer
        .excused
        .iter()
        .filter(|test| !test.only_echoes_subtests)
        .map(|test| failure("warning", &format!("Excused: {}", test.id), test));
    errors.take(MOST).chain(excused.chain(problems(Level::Warn, "warning")).take(MOST)).collect()
}

/// For a gate that could not judge.
pub fn error(message: &str) -> String {
    annotation("error", "mcp-qa could not judge the build", None, message)
}

fn failure(command: &str, title: &str, test: &Test) -> String {
    let mut message =
        clip(test.headline().unwrap_or("The test failed with no message."), LONGEST_MESSAGE - 500)
            .into_owned();
    if let (Some(history), Some(class)) = (&test.history, test.classification) {
        message += &format!("\n\n{} {}", phrases::strip(history), phrases::class(class));
    }
    if let Some(reason) = &test.reason {
        message += &format!("\n{reason}");
    }
    message.extend(phrases::owned_by(test).map(|owners| format!("\n{owners}")));
    annotation(command, title, Some(test), &message)
}

fn annotation(command: &str, title: &str, test: Option<&Test>, message: &str) -> String {
    let data = |text: &str| defuse_brackets(&text.replace('%', "%25").replace('\n', "%0A"));
    let property =
        |text: &str| data(&one_line(&elide(text, 500))).replace(':', "%3A").replace(',', "%2C");
    let mut location = String::new();
    // A path on another machine means nothing in the checkout.
    let is_relative = |file: &&str| {
        !file.starts_with(['/', '\\']) && !file.starts_with("..") && file.get(1..2) != Some(":")
    };
    if let Some(file) = test.and_then(|test| test.file.as_deref()).filter(is_relative) {
        location = format!("file={},", property(file));
        location.extend(test.and_then(|test| test.line).map(|line| format!("line={line},")));
    }
    format!(
        "::{command} {location}title={}::{}\n",
        property(title),
        data(&visible(&clip(message, LONGEST_MESSAGE)))
    )
}

/// As much of the Markdown as fits in `room` bytes.
pub fn summary(answer: &GateAnswer, mut extent: Extent, room: usize) -> Option<String> {
    loop {
        let text = format!("\n{}", markdown::draw(&answer.document(extent)));
        if text.len() <= room {
            return Some(text);
        }
        extent.limit = Some(extent.rows().min(4096).checked_sub(1)? / 2);
    }
}

pub fn outputs(answer: &GateAnswer) -> String {
    let totals = answer.totals;
    let counts = [
        ("tests", totals.tests),
        ("passed", totals.passed),
        ("failed", totals.failed),
        ("errored", totals.errored),
        ("skipped", totals.skipped),
        ("retried", totals.retried),
        ("excused", answer.excused.len()),
    ];
    let counts = counts.map(|(name, count)| format!("{name}={count}\n"));
    format!("decision={}\n{}", answer.decision, counts.concat())
}
