//! Changing the quarantine in the text of a config, and nothing else in it.
//!
//! toml_edit finds the entries and spells the values. The text is cut and spliced here, since
//! writing a whole document anew would move its dotted keys and change its line ends.

use std::ops::Range;

use toml_edit::{Document, Item, Value};

use crate::policy::Quarantine;

const KEY: &str = "quarantine";

/// `text` with a new entry at its end. `None`, here and below, if it has no `[[quarantine]]` tables
/// to work on: the entries are in a list on one line.
pub fn add(text: &str, entry: &Quarantine) -> Option<String> {
    if Document::parse(text).ok()?.get(KEY).is_some_and(|item| !item.is_array_of_tables()) {
        return None;
    }
    let end = line_end(text);
    let gap = match text.strip_suffix(end) {
        _ if text.is_empty() => 0,
        Some(rest) if rest.ends_with('\n') => 0,
        Some(_) => 1,
        None => 2,
    };
    let lines = values(entry)
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}{end}", value?)));
    Some(format!("{text}{}[[{KEY}]]{end}{}", end.repeat(gap), lines.collect::<String>()))
}

/// `text`, in which the entry at `index` has the reason, owner and last day of `entry`.
pub fn renew(text: &str, index: usize, entry: &Quarantine) -> Option<String> {
    let mut text = text.to_owned();
    for (key, value) in
        values(entry).into_iter().filter(|(key, _)| ["reason", "owner", "expires"].contains(key))
    {
        let document = Document::parse(text.clone()).ok()?;
        let table = document.get(KEY)?.as_array_of_tables()?.get(index)?;
        let old = table.get_key_value(key).and_then(|(key, item)| key.span().zip(item.span()));
        match (old, value) {
            (Some((_, old)), Some(value)) => text.replace_range(old, &value),
            (Some((key, old)), None) => cut(&mut text, key.start..old.end),
            (None, Some(value)) => {
                let last = table.iter().filter_map(|(_, item)| Some(item.span()?.end)).max()?;
                let (at, end) = (whole_lines(&text, 0..last).end, line_end(&text));
                let start = if text[..at].ends_with('\n') { "" } else { end };
                text.insert_str(at, &format!("{start}{key} = {value}{end}"));
            }
            (None, None) => {}
        }
    }
    Some(text)
}

/// `text` without the entry at `index`. Every comment stays, even one about that entry.
pub fn remove(text: &str, index: usize) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let table = document.get(KEY)?.as_array_of_tables()?.get(index)?;
    let pair = |(key, item): (&str, &Item)| Some(table.key(key)?.span()?.start..item.span()?.end);
    let mut parts = table.iter().map(pair).chain([table.span()]).collect::<Option<Vec<_>>>()?;
    parts.sort_by_key(|part| part.start);
    let (start, mut rest) = (whole_lines(text, table.span()?).start, text.to_owned());
    parts.into_iter().rev().for_each(|part| cut(&mut rest, part));
    let ((before, after), end) = (rest.split_at(start), line_end(text));
    // One empty line set it apart.
    Some(match before.strip_suffix(end).filter(|rest| rest.ends_with('\n')) {
        Some(before) if after.is_empty() || after.starts_with(end) => format!("{before}{after}"),
        None if before.is_empty() => after.strip_prefix(end).unwrap_or(after).to_owned(),
        _ => rest,
    })
}

/// Removes `part`, and its lines unless they end in a comment.
fn cut(text: &mut String, part: Range<usize>) {
    let lines = whole_lines(text, part.clone());
    let comment = text[part.end..lines.end].find('#');
    text.replace_range(comment.map_or(lines, |at| part.start..part.end + at), "");
}

/// Each key, and its value as TOML.
fn values(entry: &Quarantine) -> [(&'static str, Option<String>); 7] {
    let Quarantine { test, suite, file, report, reason, owner, expires } = entry;
    // On one line, so that no text can look like a key or a table to whoever reviews the change.
    let quoted = |text: &String| match text.contains('\n') {
        true => serde_json::Value::from(&**text).to_string().replace('\x7f', "\\u007F"),
        false => Value::from(text).to_string(),
    };
    [
        ("test", Some(quoted(test))),
        ("suite", suite.as_ref().map(quoted)),
        ("file", file.as_ref().map(quoted)),
        ("report", report.as_ref().map(quoted)),
        ("reason", Some(quoted(reason))),
        ("owner", owner.as_ref().map(quoted)),
        ("expires", expires.map(|day| day.to_string())),
    ]
}

fn whole_lines(text: &str, part: Range<usize>) -> Range<usize> {
    let start = text[..part.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[part.end..].find('\n').map_or(text.len(), |at| part.end + at + 1)
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TWO: &str = "# Ours.\n[[quarantine]]\ntest = 'a' # slow\nreason = \"\"\"x\ny\"\"\" # why\nexpires = 2020-01-01 # agreed\n\n\
                       # Theirs.\n[[quarantine]]\nreason = 'r'\ntest = 'b'\n\n[gate]\nlast = 5 # few";

    #[test]
    fn an_edit_touches_only_the_lines_of_its_entry() {
        let entry =
            Quarantine { reason: "new".into(), owner: Some("me".into()), ..Quarantine::default() };
        let renewed = TWO.replace(
            "\"\"\"x\ny\"\"\" # why\nexpires = 2020-01-01 # agreed",
            "\"new\" # why\n# agreed\nowner = \"me\"",
        );
        assert_eq!(renew(TWO, 0, &entry), Some(renewed));
        let removed = TWO.replace("[[quarantine]]\nreason = 'r'\ntest = 'b'\n", "");
        assert_eq!(remove(TWO, 1), Some(removed));
        assert!(
            remove(TWO, 0).unwrap().starts_with("# Ours.\n# slow\n# why\n# agreed\n\n# Theirs.")
        );
        assert_eq!(add("quarantine = [{ test = 'a', reason = 'r' }]", &entry), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_and_removing_it_restores_the_file(
            text in "x[\\x00-\\x7f\\u{80}-\\u{a0}\\u{2028}é'\"\\\\\n]{0,12}",
            is_windows: bool,
        ) {
            let before = format!("{TWO}\n").replace('\n', if is_windows { "\r\n" } else { "\n" });
            let entry = Quarantine { test: text.clone(), reason: text, ..Quarantine::default() };
            let added = add(&before, &entry).unwrap();
            let read = crate::config::parse(&added, Path::new("a.toml")).unwrap();
            prop_assert_eq!(&read.quarantine[2], &entry);
            prop_assert_eq!(remove(&added, 2), Some(before));
        }
    }
}
