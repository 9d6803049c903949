//! Markdown for a pull request comment or a CI summary: the verdict first, long text folded away.

mod page;

use self::page::{Page, code, prose};
use super::document::{Block, Cell, Document, Headline, Section, Table, TableKind, Task, Verbatim};
use super::phrases::{self, LONGEST_DETAILS, LONGEST_MESSAGE, folded_text};
use crate::answer::Test;
use crate::model::{Decision, Level};
use crate::policy::Status;
use crate::text::brief;

pub fn draw(document: &Document) -> String {
    let mut page = Page::default();
    let mut lead = String::new();
    match &document.headline {
        Headline::Verdict { decision, totals, .. } => {
            page.push(match decision {
                Decision::Pass => "## ✅ PASS: quality gate",
                Decision::Fail => "## ❌ FAIL: quality gate",
            });
            lead = format!("**{totals}.** ");
        }
        Headline::Totals { is_red, text } => {
            page.push(&format!("## {} {text}", if *is_red { "❌" } else { "✅" }));
        }
        Headline::Summary { text, .. } => page.push(&format!("## {text}")),
        Headline::Finding { title, sentence, .. } => {
            page.push(&format!("## {title}"));
            page.push(&prose(sentence));
        }
        Headline::Test { id, history, class, reason } => {
            page.push(&format!("## {}: {}", code(id), phrases::class(*class)));
            page.push(&format!("{} {}", code(&phrases::strip(history)), prose(reason)));
        }
        Headline::None => {}
    }
    for note in &document.notes {
        page.push(&(std::mem::take(&mut lead) + &prose(note)));
    }
    for drawn in document.sections.iter().filter(|section| !section.is_empty()) {
        section(&mut page, drawn);
    }
    document
        .lookup()
        .inspect(|command| page.push(&format!("Meaning and remedy: {}", code(command))));
    page.finish()
}

fn section(page: &mut Page, section: &Section) {
    match section {
        Section::Rules(checks) => page.list(checks, 0, |check| {
            let mark = match check.status {
                Status::Fail => "❌",
                Status::Pass => "✅",
                Status::NotApplied => "➖",
            };
            format!("{mark} {}: {}", code(check.rule), prose(&check.sentence))
        }),
        Section::Problems(problems) => {
            page.section("Problems", problems.total);
            page.list(&problems.shown, problems.hidden, |problem| {
                let mark = if problem.level == Level::Deny { "❌" } else { "⚠️" };
                format!(
                    "{mark} {}: {}",
                    code(&problem.code.to_string()),
                    prose(&problem.sentence())
                )
            });
        }
        Section::Failures { title, blocks, .. } => {
            page.section(title, blocks.total);
            let shared = phrases::shared_reasons(blocks.tests());
            blocks.shown.iter().for_each(|block| failure(page, block, &shared));
            shared.into_iter().for_each(|reason| page.push(&prose(&phrases::said_once(reason))));
            page.more(blocks.hidden);
        }
        Section::Ids { title, ids } => {
            page.section(title, ids.total);
            page.list(&ids.shown, ids.hidden, |id| code(id));
        }
        Section::OneLineTests { title, tests, .. } => {
            page.folded(&format!("{title} ({})", tests.total), |page| {
                page.list(&tests.shown, tests.hidden, |test| match test.headline() {
                    Some(headline) => format!("{}: {}", code(&test.id), code(&brief(headline))),
                    None => code(&test.id),
                });
            })
        }
        Section::DistinctFailures(ways) => {
            for way in &ways.shown {
                let location = at(phrases::file_and_line(way.file.as_deref(), way.line));
                page.push(&format!("**Failed in {}**{location}", phrases::runs_of(way)));
                message(page, &way.message, way.details.as_deref());
            }
            page.more(ways.hidden);
        }
        Section::Remark { title, text } => {
            page.push(&format!("**{title}:** {}", prose(text.as_deref().unwrap_or_default())));
        }
        Section::Steps { title, steps } => {
            page.push(&format!("### {title}"));
            for step in steps {
                let (Verbatim::Command(text) | Verbatim::Trace(text)) = step.text;
                page.push(&prose(&step.label));
                page.fenced(text, usize::MAX);
            }
        }
        Section::Tasks { title, tasks } => {
            page.section(title, tasks.total);
            tasks.shown.iter().for_each(|shown| task(page, shown));
            page.more(tasks.hidden);
        }
        Section::Table(drawn) => match drawn.kind {
            TableKind::Histories => {
                table(page, drawn);
                page.push(&format!("Oldest first: {}", code(&phrases::legend(drawn.strips()))));
            }
            TableKind::Timeline => {
                page.section("Runs, newest first", drawn.rows.total);
                table(page, drawn);
            }
            TableKind::Titled(title) => {
                page.section(title, drawn.rows.total);
                table(page, drawn);
            }
            TableKind::Extra { title, .. } => page.folded(title, |page| table(page, drawn)),
        },
    }
}

fn table(page: &mut Page, table: &Table) {
    let header: Vec<_> = table.columns.iter().filter_map(|column| column.wide).collect();
    let cell = |cell: &Cell| match cell {
        Cell::Label(text, _) => text.clone(),
        Cell::Strip(history) => code(&phrases::strip(history)),
        Cell::Name(name) => code(name),
        Cell::Sentence(text) => prose(text),
        Cell::Quote(text) => text.as_deref().map(|text| code(&brief(text))).unwrap_or_default(),
    };
    let rows = table.rows.shown.iter().map(|row| {
        let cells = row.iter().zip(&table.columns).filter(|(_, column)| column.wide.is_some());
        cells.map(|(shown, _)| cell(shown)).collect()
    });
    page.table(&header, rows.collect());
    page.more(table.rows.hidden);
}

fn task(page: &mut Page, task: &Task) {
    let strip =
        task.history.map(|history| code(&phrases::strip(history)) + " ").unwrap_or_default();
    let mut line = format!("**{}** · {strip}{}", code(&task.name), task.label);
    line.extend(task.costs.iter().chain(&task.facts).map(|phrase| format!(" · {}", prose(phrase))));
    page.push(&line);
    task.commands.iter().for_each(|command| page.fenced(command, LONGEST_DETAILS));
}

fn at(location: Option<String>) -> String {
    location.map(|location| format!(" at {}", code(&location))).unwrap_or_default()
}

fn failure(page: &mut Page, block: &Block, shared: &[(&str, usize)]) {
    let first = block.shown[0];
    if block.total == 1 {
        page.push(&format!("**{}**{}", code(&first.id), about(first, shared)));
    } else {
        page.push(&format!("**{}**", phrases::failed_alike(block.total)));
        page.list(&block.shown, block.total - block.shown.len(), |test| {
            format!("{}{}", code(&test.id), about(test, shared))
        });
    }
    if let Some(headline) = first.headline() {
        message(page, headline, first.details.as_deref());
    }
}

/// Where a test failed, and what is known of its past.
fn about(test: &Test, shared: &[(&str, usize)]) -> String {
    let mut text = at(phrases::location(test));
    if let (Some(history), Some(class)) = (&test.history, test.classification) {
        text += &format!(" · {} {}", code(&phrases::strip(history)), phrases::class(class));
    }
    let reason = test
        .reason
        .as_deref()
        .filter(|own| shared.iter().all(|(other, _)| other != own))
        .map(str::to_owned);
    let sentences = [reason, phrases::parents(test), phrases::owned_by(test)];
    text.extend(sentences.iter().flatten().map(|sentence| format!(" · {}", prose(sentence))));
    text
}

fn message(page: &mut Page, headline: &str, details: Option<&str>) {
    page.fenced(headline, LONGEST_MESSAGE);
    if let Some(whole) = folded_text(headline, details) {
        page.folded("Details", |page| page.fenced(whole, LONGEST_DETAILS));
    }
}
