//! Markdown into which report text goes only as code.
//!
//! Backslashes would not do: GitHub still makes links of addresses, mentions and issue numbers.

use crate::render::guard::{defuse, one_line, visible};
use crate::render::phrases;
use crate::text::{clip, elide};

const LONGEST_LINE: usize = 2000;

#[derive(Default)]
pub struct Page {
    text: String,
}

impl Page {
    pub fn finish(self) -> String {
        defuse(&format!("{}\n", self.text.trim_end()))
    }

    /// Adds a paragraph that is already Markdown.
    pub fn push(&mut self, markdown: &str) {
        self.text.extend([markdown.trim_end(), "\n\n"]);
    }

    pub fn section(&mut self, title: &str, count: usize) {
        self.push(&format!("### {title} ({count})"));
    }

    pub fn fenced(&mut self, text: &str, most: usize) {
        let text = visible(&clip(text, most)).into_owned();
        let fence = "`".repeat(longest_ticks(&text).max(2) + 1);
        self.push(&format!("{fence}text\n{text}\n{fence}"));
    }

    /// `title` must be our own words: HTML is not escaped there.
    pub fn folded(&mut self, title: &str, body: impl FnOnce(&mut Self)) {
        self.push(&format!("<details><summary>{title}</summary>"));
        body(self);
        self.push("</details>");
    }

    pub fn list<T>(&mut self, shown: &[T], hidden: usize, item: impl Fn(&T) -> String) {
        if !shown.is_empty() {
            self.push(
                &shown.iter().map(|entry| format!("- {}\n", item(entry))).collect::<String>(),
            );
        }
        self.more(hidden);
    }

    pub fn table(&mut self, header: &[&str], rows: Vec<Vec<String>>) {
        if rows.is_empty() {
            return;
        }
        let mut text = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(header.len()));
        for row in rows {
            // A backslash ahead of a bar would cancel the bar's own escape in some renderers.
            let cells = row.iter().map(|cell| cell.replace("\\|", "\\ |").replace('|', "\\|"));
            text += &format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "));
        }
        self.push(&text);
    }

    pub fn more(&mut self, hidden: usize) {
        if hidden > 0 {
            self.push(&prose(&phrases::more(hidden)));
        }
    }
}

pub fn code(text: &str) -> String {
    let text = one_line(&elide(text, LONGEST_LINE));
    let ticks = "`".repeat(longest_ticks(&text) + 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A sentence that may quote a report. A word with anything but letters in it becomes code.
pub fn prose(text: &str) -> String {
    let word = |word: &str| {
        let core = word.trim_end_matches([',', '.', ':', ';']);
        let is_number = core.bytes().all(|byte| byte.is_ascii_digit() || b".()ms".contains(&byte));
        let is_word = core.chars().all(|c| {
            c.is_alphabetic() || "'()\"…".contains(c) || c == '-' && !core.starts_with('-')
        });
        if is_number || is_word { word.to_owned() } else { code(core) + &word[core.len()..] }
    };
    one_line(&elide(text, LONGEST_LINE)).split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_ends_up_in_code() {
        assert_eq!(code("a`` <b>\nc"), "``` a`` <b> c ```");
        assert_eq!(
            prose("1 failed (rate 0.2): a::b, @team, #12, www.x.io <i> [l](u)."),
            "1 failed (rate 0.2): `a::b`, `@team`, `#12`, `www.x.io` `<i>` `[l](u)`."
        );
    }

    #[test]
    fn text_cannot_leave_its_fence_or_its_cell() {
        let mut page = Page::default();
        page.fenced("```\n<b>", 99);
        page.table(&["Test"], vec![vec![code("a|b\\|c")]]);
        assert_eq!(
            page.finish(),
            "````text\n```\n<b>\n````\n\n| Test |\n|---|\n| `a\\|b\\ \\|c` |\n"
        );
    }
}
