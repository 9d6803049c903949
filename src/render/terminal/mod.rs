//! Text for a terminal. What matters most is at the bottom, next to the prompt.

mod page;
mod run;
mod section;
mod style;
mod table;

pub use page::Terminal;
pub use run::draw as draw_run;

use self::page::{BOLD, DIM, GREEN, PLAIN, Page, RED};
use super::document::{Document, Headline};
use crate::model::Decision;

pub fn draw(document: &Document, terminal: Terminal) -> String {
    let mut page = Page::new(terminal);
    if let Headline::Test { id, .. } = document.headline {
        page.unwrapped("", id, BOLD);
    }
    let style = if matches!(document.headline, Headline::None) { PLAIN } else { DIM };
    document.notes.iter().for_each(|note| page.line("", note, style));
    section::draw_all(&mut page, document);
    if !matches!(document.headline, Headline::None) {
        page.gap();
    }
    headline(&mut page, &document.headline);
    page.finish()
}

fn headline(page: &mut Page, headline: &Headline) {
    match headline {
        Headline::Verdict { decision, grounds, totals } => {
            page.unwrapped("", totals, PLAIN);
            let verdict = match decision {
                Decision::Pass => page.paint("✓ PASS", GREEN.bold()),
                Decision::Fail => page.paint("✗ FAIL", RED.bold()),
            };
            page.unwrapped(&format!("{verdict}  "), grounds, BOLD);
        }
        Headline::Totals { is_red, text } => {
            let mark = if *is_red { page.paint("✗ ", RED) } else { page.paint("✓ ", GREEN) };
            page.line(&mark, text, BOLD);
        }
        Headline::Summary { tone, text } => page.line("", text, style::of(*tone).bold()),
        Headline::Finding { tone, title, sentence } => {
            page.line(&format!("{}  ", page.paint(title, style::of(*tone).bold())), sentence, BOLD);
        }
        Headline::Test { history, class, reason, .. } => {
            page.line(&format!("{}  ", style::past(page, history, *class)), reason, PLAIN);
        }
        Headline::None => {}
    }
}
