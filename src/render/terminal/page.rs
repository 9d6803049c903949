//! Lines for a terminal of a given width. All text passes through the guard on its way in.

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};
use owo_colors::{OwoColorize, Style};
use textwrap::core::{Word, break_words, display_width};
use textwrap::wrap_algorithms::wrap_first_fit;

use crate::render::guard::{defuse, one_line, visible};
use crate::render::phrases;
use crate::text::{clip, elide};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = Style::new().red();
pub const GREEN: Style = Style::new().green();
pub const YELLOW: Style = Style::new().yellow();
pub const CYAN: Style = Style::new().cyan();

const LONGEST_LINE: usize = 2000;
const MESSAGE_LINES: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    pub width: u16,
    pub color: bool,
}

pub struct Page {
    text: String,
    terminal: Terminal,
}

impl Page {
    pub fn new(terminal: Terminal) -> Self {
        Self { text: String::new(), terminal }
    }

    pub fn finish(self) -> String {
        defuse(&self.text)
    }

    pub fn paint(&self, text: &str, style: Style) -> String {
        if self.terminal.color { text.style(style).to_string() } else { text.to_owned() }
    }

    /// An empty line, unless there is one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.line("", title, BOLD);
    }

    /// Wraps `text` behind `lead`, which is our own and may be painted.
    pub fn line(&mut self, lead: &str, text: &str, style: Style) {
        let hanging = " ".repeat(display_width(lead));
        for (index, line) in wrap(text, self.room(lead)).iter().enumerate() {
            let line =
                format!("{}{}", if index == 0 { lead } else { &hanging }, self.paint(line, style));
            self.text.extend([line.trim_end(), "\n"]);
        }
    }

    /// Phrases side by side behind `lead`. Those that do not fit there go on behind `indent`.
    pub fn phrases(&mut self, lead: &str, indent: &str, phrases: &[String], style: Style) {
        let fits = |end: &usize| display_width(&phrases[..*end].join(" · ")) <= self.room(lead);
        let first_line =
            (1..=phrases.len()).take_while(fits).last().unwrap_or(phrases.len().min(1));
        let (first, rest) = phrases.split_at(first_line);
        for (lead, phrases) in
            [(lead, first), (indent, rest)].into_iter().filter(|line| !line.1.is_empty())
        {
            self.line(lead, &phrases.join(" · "), style);
        }
    }

    /// `text` behind `lead`, however long it is.
    pub fn verbatim(&mut self, lead: &str, text: &str, style: Style) {
        let text = self.paint(&visible(text), style);
        self.text.extend([lead, &text, "\n"]);
    }

    /// An id, or anything else that must stay on one line, so that it can be copied and searched for.
    pub fn unwrapped(&mut self, lead: &str, text: &str, style: Style) {
        self.verbatim(lead, &one_line(&elide(text, LONGEST_LINE)), style);
    }

    pub fn command(&mut self, lead: &str, command: &str) {
        self.verbatim(lead, command, CYAN);
    }

    pub fn lines(&self) -> usize {
        self.text.lines().count()
    }

    /// The first lines of a failure's message, behind a bar.
    pub fn quote(&mut self, indent: &str, message: &str) {
        let lead = format!("{indent}{} ", self.paint("│", DIM));
        let message = visible(&clip(message, LONGEST_LINE)).into_owned();
        let lines = message.lines().filter(|line| !line.trim().is_empty());
        let mut lines: Vec<_> = lines.flat_map(|line| wrap(line, self.room(&lead))).collect();
        if lines.len() > MESSAGE_LINES {
            lines.truncate(MESSAGE_LINES - 1);
            lines.push("…".into());
        }
        lines.iter().for_each(|line| self.line(&lead, line, PLAIN));
    }

    pub fn more(&mut self, indent: &str, hidden: usize) {
        if hidden > 0 {
            self.line(indent, &phrases::more(hidden), DIM);
        }
    }

    /// Columns of our own words, which may be painted, and last a column of any text, wrapped.
    pub fn table(&mut self, header: &[&str], rows: Vec<(Vec<String>, String)>) {
        let Some(fixed) = rows.first().map(|(cells, _)| cells.len()) else { return };
        let widest = |column: usize| {
            let cells =
                rows.iter().map(|(cells, _)| &*cells[column]).chain(header.get(column).copied());
            cells.map(display_width).max().unwrap_or(0)
        };
        let taken: usize = (0..fixed).map(|column| widest(column) + 2).sum();
        let room = self.room(&" ".repeat(taken + 2));
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Disabled);
        if !header.is_empty() {
            table.add_row(header.iter().map(|title| self.paint(title, DIM)));
        }
        for (cells, text) in rows {
            let lines: Vec<_> = text.lines().flat_map(|line| wrap(line, room)).collect();
            table.add_row(cells.into_iter().chain([lines.join("\n")]));
        }
        for column in table.column_iter_mut() {
            column.set_padding((2, 0)).set_constraint(ColumnConstraint::ContentWidth);
        }
        self.text.extend([&table.trim_fmt(), "\n"]);
    }

    fn room(&self, lead: &str) -> usize {
        usize::from(self.terminal.width).saturating_sub(display_width(lead)).max(16)
    }
}

/// Breaks at spaces, and a long id or path after a `::`, a `/` or a `.`, so that a test's name
/// stays whole wherever it can.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = one_line(&elide(text, LONGEST_LINE));
    let mut words: Vec<&str> = text.split_inclusive(' ').collect();
    for joint in ["::", "/", "."] {
        let split = |word| match display_width(str::trim_end(word)) > width {
            true => word.split_inclusive(joint).collect(),
            false => vec![word],
        };
        words = words.into_iter().flat_map(split).collect();
    }
    let words = break_words(words.into_iter().map(Word::from), width);
    let join = |line: &[Word]| {
        line.iter().flat_map(|word| [word.word, word.whitespace]).collect::<String>()
    };
    let lines = wrap_first_fit(&words, &[width as f64]);
    lines.into_iter().map(|line| join(line).trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_id_breaks_before_its_name() {
        assert_eq!(
            wrap("com.acme.shop.CartTest::adds_an_item", 24),
            ["com.acme.shop.CartTest::", "adds_an_item"]
        );
        assert_eq!(wrap("  日本語 abcdefghij", 8), ["  日本語", "abcdefgh", "ij"]);
    }
}
