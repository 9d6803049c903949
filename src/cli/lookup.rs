//! `lookup`: the manual's entry for a problem code or a finding, for those who have only the binary.

use crate::model::{Code, Finding, Named};

const PAGE: &str = include_str!("../../docs/problems.md");

pub fn names() -> Vec<&'static str> {
    [Code::names(), Finding::names()].concat()
}

/// As plain text, with its paragraphs on a line each.
pub fn entry(name: &str) -> String {
    let start = PAGE.split_once(&format!("\n### {name}\n")).map_or("", |(_, rest)| rest);
    let text = start.split("\n#").next().unwrap_or(start).trim();
    let text = text
        .replace("\n\n", "\n- ")
        .replace("\n- - ", "\n- ")
        .replace("\n- ", "\0")
        .replace('\n', " ");
    format!("{name}\n{}", without_links(&text).replace('\0', "\n"))
}

/// `[words](page.md)` becomes `words`.
fn without_links(text: &str) -> String {
    let mut pieces = text.split("](");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.rfind('[').map(|at| plain.remove(at));
        plain += piece.split_once(')').map_or(piece, |(_, rest)| rest);
    }
    plain
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_entry_has_its_meaning_an_example_and_a_remedy() {
        for name in super::names() {
            let entry = super::entry(name);
            let starts =
                Vec::from_iter(entry.lines().skip(2).map(|line| line.split(' ').next().unwrap()));
            assert_eq!(starts, ["Example:", "Remedy:"], "{entry}");
            assert!(!entry.contains(".md"), "{entry}");
        }
    }
}
