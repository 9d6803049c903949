//! The sections that several tables share.

use owo_colors::Style;

use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::analysis::Class;
use crate::answer::{Problem, Test};
use crate::model::{Level, Outcome};
use crate::render::blocks::blocks;
use crate::render::phrases;
use crate::text::brief;

pub fn class_style(class: Class) -> Style {
    match class {
        Class::Regressed | Class::Broken | Class::NewFailure => RED,
        Class::Flaky => YELLOW,
        Class::Recovered | Class::Stable => GREEN,
        Class::InsufficientData => DIM,
    }
}

pub fn class(page: &Page, class: Class) -> String {
    page.paint(&phrases::class(class), class_style(class))
}

pub fn strip(page: &Page, history: &str) -> String {
    let marks = phrases::strip(history);
    let stretches = marks.as_bytes().chunk_by(|a, b| a == b).map(|stretch| {
        let style = match stretch[0] {
            b'F' => RED,
            b'R' => YELLOW,
            b'.' => GREEN,
            _ => DIM,
        };
        page.paint(&String::from_utf8_lossy(stretch), style)
    });
    stretches.collect()
}

pub fn failures<'a>(page: &mut Page, tests: impl Iterator<Item = &'a Test> + Clone) {
    let (blocks, hidden) = blocks(tests.clone(), page.extent);
    if hidden + blocks.len() == 0 {
        return;
    }
    page.heading(&format!("Failures ({})", tests.count()));
    let mark = format!("  {} ", page.paint("✗", RED));
    for block in blocks {
        if block.total == 1 {
            failure(page, &mark, block.shown[0]);
        } else {
            page.line(&mark, &phrases::one_cause(block.total), BOLD);
            page.quote("    ", block.shown[0].headline().unwrap_or_default());
            for test in &block.shown {
                page.line("    - ", &test.id, PLAIN);
                phrases::location(test).inspect(|location| page.line("      ", location, CYAN));
                past(page, "      ", test);
            }
            page.more("    ", block.total - block.shown.len());
        }
        page.gap();
    }
    page.more("  ", hidden);
}

pub fn failure(page: &mut Page, mark: &str, test: &Test) {
    page.line(mark, &test.id, BOLD);
    let headline = test.headline().unwrap_or("(no message)");
    // The type's last word is often in the message already.
    let is_news = |kind: &&str| !headline.contains(kind.rsplit(['.', '\\']).next().unwrap_or(kind));
    let kind = test.kind.as_deref().filter(is_news);
    let errored = (test.outcome == Outcome::Errored).then_some("error");
    let facts: Vec<String> = phrases::location(test)
        .into_iter()
        .chain(errored.into_iter().chain(kind).map(Into::into))
        .collect();
    if !facts.is_empty() {
        page.line("    ", &facts.join(" · "), CYAN);
    }
    page.quote("    ", headline);
    past(page, "    ", test);
}

/// A failure's strip and class, and the sentence about it.
fn past(page: &mut Page, indent: &str, test: &Test) {
    let reason = test.reason.as_deref().unwrap_or_default();
    if let (Some(history), Some(found)) = (&test.history, test.classification) {
        let lead = format!("{indent}{}  {}", strip(page, history), class(page, found));
        page.line(&lead, "", PLAIN);
    }
    if !reason.is_empty() {
        page.line(indent, reason, DIM);
    }
}

/// Tests that are worth a line, and one more for what they said.
pub fn listed(page: &mut Page, title: &str, mark: &str, tests: &[Test]) {
    if tests.is_empty() {
        return;
    }
    page.heading(&format!("{title} ({})", tests.len()));
    let (shown, hidden) = page.extent.cut(tests);
    for test in shown {
        page.line(&format!("  {} ", page.paint(mark, YELLOW)), &test.id, PLAIN);
        if let Some(said) = test.headline().or(test.details.as_deref()) {
            page.line("    ", &brief(said), DIM);
        }
    }
    page.more("  ", hidden);
}

pub fn problems(page: &mut Page, problems: &[Problem]) {
    if problems.is_empty() {
        return;
    }
    page.heading(&format!("Problems ({})", problems.len()));
    let (shown, hidden) = page.extent.cut(problems);
    for problem in shown {
        let style = if problem.level == Level::Deny { RED } else { YELLOW };
        let lead = format!("  {}  ", page.paint(&problem.level.to_string(), style));
        page.line(&lead, &format!("{}: {}", problem.code, problem.sentence()), PLAIN);
    }
    page.more("  ", hidden);
}
