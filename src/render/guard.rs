//! Keeps text from acting on the terminal or the CI log that it is printed to.

use std::borrow::Cow;

use anstream::adapter::strip_str;

const BUILDKITE_GROUPS: [&str; 4] = ["--- ", "+++ ", "~~~ ", "^^^ "];

/// Whether a character would act on a terminal, hide text, or change its direction.
pub fn is_unseen(character: char) -> bool {
    character.is_control() && !matches!(character, '\n' | '\t')
        || matches!(character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Spells out the characters that cannot be seen.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unseen) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if is_unseen(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}

/// The same, for text that must stay on one line.
pub fn one_line(text: &str) -> String {
    visible(text).replace(['\n', '\t'], " ")
}

/// Breaks up all that a CI system would take for a command. Applied last, since wrapping can move
/// the `::` of an id to the start of a line.
///
/// GitHub obeys `::` after any indentation. It, Azure and TeamCity obey `##[`, `##vso[` and
/// `##teamcity[` anywhere. Buildkite starts a group at `--- ` and the like, unless it is indented.
pub fn defuse(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let line = defuse_brackets(line);
        let is_command =
            line.contains("::") && strip_str(&line).to_string().trim_start().starts_with("::");
        if BUILDKITE_GROUPS.iter().any(|marker| line.starts_with(marker)) {
            safe.push(' ');
        }
        safe.push_str(&if is_command { line.replacen("::", "\\::", 1) } else { line });
    }
    safe
}

/// The same for HTML or XML that is already escaped. A reference stands for the same character.
pub fn defuse_markup(markup: &str) -> String {
    let mut safe = String::with_capacity(markup.len());
    for line in markup.split_inclusive('\n') {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let is_command = rest.starts_with("::")
            || BUILDKITE_GROUPS.iter().any(|marker| line.starts_with(marker));
        safe.push_str(indent);
        if is_command {
            safe.push_str(&format!("&#{};", rest.as_bytes()[0]));
        }
        safe.push_str(&rest[usize::from(is_command)..].replace("##", "&#35;&#35;"));
    }
    safe
}

pub fn defuse_brackets(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (index, piece) in text.split('[').enumerate() {
        if index > 0 {
            let is_command =
                safe.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##");
            safe.push_str(if is_command { "\\[" } else { "[" });
        }
        safe.push_str(piece);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_broken_up_and_ids_are_not() {
        assert_eq!(defuse("a::b[0]\n  ::add-mask::x\n"), "a::b[0]\n  \\::add-mask::x\n");
        assert_eq!(defuse("\x1b[1m::error::"), "\x1b[1m\\::error::");
        assert_eq!(defuse("--- FAIL\n+++ b\n---\n"), " --- FAIL\n +++ b\n---\n");
        assert_eq!(defuse("x ###[a] ##VSO[b] #[c]"), "x ###\\[a] ##VSO\\[b] #[c]");
    }

    #[test]
    fn what_cannot_be_seen_is_spelled_out() {
        assert_eq!(visible("a\x1b[2J\r\u{202e}é\n"), "a\\u{1b}[2J\\r\\u{202e}é\n");
    }
}
