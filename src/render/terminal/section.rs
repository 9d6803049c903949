//! Each kind of section in a terminal.

use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::{style, table};
use crate::answer::{Check, Test};
use crate::model::Level;
use crate::policy::Status;
use crate::render::document::{Block, Document, Section, Step, Task, Tone, Verbatim};
use crate::render::phrases;
use crate::text::brief;

/// The most important last.
pub fn draw_all(page: &mut Page, document: &Document) {
    for section in document.sections.iter().rev().filter(|section| !section.is_empty()) {
        draw(page, section);
    }
    if let Some(command) = document.lookup() {
        page.gap();
        page.command(&format!("{} ", page.paint("Meaning and remedy:", DIM)), &command);
    }
}

fn draw(page: &mut Page, section: &Section) {
    let hidden = match section {
        Section::Rules(checks) => return rules(page, checks),
        Section::Table(drawn) => return table::draw(page, drawn),
        Section::Remark { title, text } => {
            page.gap();
            let lead = format!("{} ", page.paint(&format!("{title}:"), BOLD));
            return page.line(&lead, text.as_deref().unwrap_or_default(), PLAIN);
        }
        Section::Steps { title, steps } => {
            page.heading(title);
            return steps.iter().for_each(|shown| step(page, shown));
        }
        Section::Tasks { title, tasks } => {
            page.heading(&format!("{title} ({})", tasks.total));
            tasks.shown.iter().for_each(|shown| task(page, shown));
            tasks.hidden
        }
        Section::Problems(problems) => {
            page.heading(&format!("Problems ({})", problems.total));
            for problem in &problems.shown {
                let style = if problem.level == Level::Deny { RED } else { YELLOW };
                let lead = format!("  {}  ", page.paint(&problem.level.to_string(), style));
                page.line(&lead, &format!("{}: {}", problem.code, problem.sentence()), PLAIN);
            }
            problems.hidden
        }
        Section::Failures { title, tone, blocks } => {
            page.heading(&format!("{title} ({})", blocks.total));
            let mark = if *tone == Tone::Bad { "✗" } else { "~" };
            let mark = format!("  {} ", page.paint(mark, style::of(*tone)));
            let shared = phrases::shared_reasons(blocks.tests());
            blocks.shown.iter().for_each(|shown| block(page, &mark, shown, &shared));
            shared.into_iter().for_each(|reason| page.line("  ", &phrases::said_once(reason), DIM));
            blocks.hidden
        }
        Section::Ids { title, ids } => {
            page.heading(&format!("{title} ({})", ids.total));
            ids.shown.iter().for_each(|id| page.unwrapped("  - ", id, PLAIN));
            ids.hidden
        }
        Section::OneLineTests { title, mark, tests, .. } => {
            page.heading(&format!("{title} ({})", tests.total));
            for test in &tests.shown {
                page.unwrapped(&format!("  {} ", page.paint(mark, YELLOW)), &test.id, PLAIN);
                phrases::location(test).inspect(|location| page.unwrapped("    ", location, CYAN));
                if let Some(said) = test.headline().or(test.details.as_deref()) {
                    page.line("    ", &brief(said), DIM);
                }
            }
            tests.hidden
        }
        Section::DistinctFailures(ways) => {
            page.heading("How it failed, most recent first");
            for way in &ways.shown {
                let location = phrases::file_and_line(way.file.as_deref(), way.line);
                let at = if location.is_some() { ", at " } else { "" };
                let lead = format!("  In {}{at}", phrases::runs_of(way));
                page.line(&lead, &location.unwrap_or_default(), CYAN);
                page.quote("  ", &way.message);
            }
            ways.hidden
        }
    };
    page.more("  ", hidden);
}

fn rules(page: &mut Page, checks: &[&Check]) {
    page.heading("Rules");
    let rows = checks.iter().map(|check| {
        let status = match check.status {
            Status::Fail => page.paint("fail", RED),
            Status::Pass => page.paint("pass", GREEN),
            Status::NotApplied => page.paint("n/a", DIM),
        };
        (vec![status, check.rule.to_owned()], check.sentence.replace('\n', " "))
    });
    page.table(&[], rows.collect());
}

fn task(page: &mut Page, task: &Task) {
    page.unwrapped("  ", &task.name, BOLD);
    let strip = task.history.map(|history| style::strip(page, history) + "  ").unwrap_or_default();
    let label = page.paint(&task.label, style::of(task.tone));
    page.phrases(&format!("    {strip}{label} · "), "    ", &task.costs, PLAIN);
    page.phrases("    ", "    ", &task.facts, DIM);
    task.commands.iter().for_each(|command| page.command("    ", command));
}

fn step(page: &mut Page, step: &Step) {
    page.line("  ", &step.label, PLAIN);
    match step.text {
        // Its later lines may lie within quotes, where an indent would change it.
        Verbatim::Command(command) => page.command("    ", command),
        Verbatim::Trace(trace) => {
            let lead = format!("    {} ", page.paint("│", DIM));
            trace.lines().for_each(|line| page.verbatim(&lead, line, PLAIN));
        }
    }
}

fn block(page: &mut Page, mark: &str, block: &Block, shared: &[(&str, usize)]) {
    if block.total == 1 {
        failure(page, mark, block.shown[0]);
        past(page, "    ", block.shown[0], shared);
    } else {
        page.line(mark, &phrases::failed_alike(block.total), BOLD);
        page.quote("    ", block.shown[0].headline().unwrap_or_default());
        for test in &block.shown {
            page.unwrapped("    - ", &test.id, PLAIN);
            phrases::location(test).inspect(|location| page.line("      ", location, CYAN));
            past(page, "      ", test, shared);
        }
        page.more("    ", block.total - block.shown.len());
    }
    page.gap();
}

fn failure(page: &mut Page, mark: &str, test: &Test) {
    page.unwrapped(mark, &test.id, BOLD);
    let headline = test.headline().unwrap_or("(no message)");
    // The type's last word is often in the message already.
    let is_news = |kind: &&str| !headline.contains(kind.rsplit(['.', '\\']).next().unwrap_or(kind));
    let facts = phrases::facts(test, test.kind.as_deref().filter(is_news));
    if !facts.is_empty() {
        page.line("    ", &facts.join(" · "), CYAN);
    }
    page.quote("    ", headline);
}

/// A failure's strip and class, and the sentences about it but for the `shared` ones.
fn past(page: &mut Page, indent: &str, test: &Test, shared: &[(&str, usize)]) {
    let reason = test.reason.as_deref().unwrap_or_default();
    if let (Some(history), Some(found)) = (&test.history, test.classification) {
        let lead = format!("{indent}{}", style::past(page, history, found));
        page.line(&lead, "", PLAIN);
    }
    if !reason.is_empty() && shared.iter().all(|(other, _)| *other != reason) {
        page.line(indent, reason, DIM);
    }
    for sentence in [phrases::parents(test), phrases::owned_by(test)].iter().flatten() {
        page.line(indent, sentence, DIM);
    }
}
