//! A table in a terminal: the short cells first, and last the name, which wraps.

use super::page::{DIM, Page};
use super::style;
use crate::render::document::{Cell, Table, TableKind};
use crate::render::phrases;
use crate::text::brief;

pub fn draw(page: &mut Page, table: &Table) {
    let mut rows: Vec<_> = table.rows.shown.iter().map(|cells| row(page, table, cells)).collect();
    match table.kind {
        TableKind::Histories => {
            page.gap();
            page.table(&header(table), rows);
            page.more("  ", table.rows.hidden);
            if !table.rows.shown.is_empty() {
                page.gap();
                page.line(
                    "  ",
                    &format!("Oldest first:  {}", phrases::legend(table.strips())),
                    DIM,
                );
            }
        }
        TableKind::Timeline => {
            rows.reverse();
            page.gap();
            page.more("  ", table.rows.hidden);
            page.table(&header(table), rows);
        }
        TableKind::Titled(title) => {
            page.heading(&format!("{title} ({})", table.rows.total));
            page.table(&header(table), rows);
            page.more("  ", table.rows.hidden);
        }
        TableKind::Extra { title, enough } => {
            rows.truncate(enough);
            for cell in rows.iter_mut().flat_map(|(cells, _)| cells) {
                *cell = format!("{cell:>7}");
            }
            if !rows.is_empty() {
                page.heading(title);
                page.table(&[], rows);
            }
        }
    }
}

fn header(table: &Table) -> Vec<&'static str> {
    let columns = table.rows.shown.first().into_iter().flatten().zip(&table.columns);
    let mut columns: Vec<_> = columns.filter(|(cell, _)| !matches!(cell, Cell::Quote(_))).collect();
    columns.sort_by_key(|(cell, _)| matches!(cell, Cell::Name(_)));
    columns.into_iter().filter_map(|(_, column)| column.narrow).collect()
}

/// The short cells, and the name with any longer text beneath it.
fn row(page: &Page, table: &Table, cells: &[Cell]) -> (Vec<String>, String) {
    let (mut short, mut long) = (Vec::new(), Vec::new());
    for (cell, _) in cells.iter().zip(&table.columns).filter(|(_, c)| c.narrow.is_some()) {
        match cell {
            Cell::Label(text, tone) => short.push(page.paint(text, style::of(*tone))),
            Cell::Strip(history) => short.push(style::strip(page, history)),
            Cell::Name(text) | Cell::Sentence(text) => long.push(text.replace('\n', " ")),
            Cell::Quote(text) => {
                long.extend(text.as_ref().map(|text| format!("│ {}", brief(text))))
            }
        }
    }
    (short, long.join("\n"))
}
