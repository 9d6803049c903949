//! Text for a terminal. What matters most is at the bottom, next to the prompt.

mod page;
mod section;
mod style;
mod table;

pub use page::Terminal;

use self::page::{BOLD, DIM, GREEN, PLAIN, Page, RED};
use super::document::{Document, Headline};
use crate::model::Decision;

pub fn draw(document: &Document, terminal: Terminal) -> String {
    let mut page = Page::new(terminal);
    if let Headline::Test { id, .. } = document.headline {
        page.line("", id, BOLD);
    }
    let style = if matches!(document.headline, Headline::None) { PLAIN } else { DIM };
    document.notes.iter().for_each(|note| page.line("", note, style));
    for drawn in document.sections.iter().rev().filter(|section| !section.is_empty()) {
        section::draw(&mut page, drawn);
    }
    headline(&mut page, &document.headline);
    page.finish()
}

fn headline(page: &mut Page, headline: &Headline) {
    if !matches!(headline, Headline::None) {
        page.gap();
    }
    match headline {
        Headline::Verdict { decision, grounds, totals } => {
            page.line("", totals, PLAIN);
            let verdict = match decision {
                Decision::Pass => page.paint("✓ PASS", GREEN.bold()),
                Decision::Fail => page.paint("✗ FAIL", RED.bold()),
            };
            page.line(&format!("{verdict}  "), grounds, BOLD);
        }
        Headline::Totals { is_red, text } => {
            let mark = if *is_red { page.paint("✗ ", RED) } else { page.paint("✓ ", GREEN) };
            page.line(&mark, text, BOLD);
        }
        Headline::Summary { tone, text } => page.line("", text, style::of(*tone).bold()),
        Headline::Test { history, class, reason, .. } => {
            page.line(&format!("{}  ", style::past(page, history, *class)), reason, PLAIN);
        }
        Headline::None => {}
    }
}
