//! Searching, cleaning, masking and shortening text, and wording counts and lists of names.

mod masked;
mod search;
pub mod secrets;

use std::borrow::Cow;

pub use masked::{MASK, Masked, SEAL, SEAL_DIGITS};
pub use search::{any_byte, bits, copy_until, is_byte, is_control};

/// Whether a byte can start something that [`clean`] removes. 0xC2 leads the C1 controls.
#[inline(always)]
pub fn may_need_cleaning(b: u8) -> bool {
    (b < b' ') & (b != b'\n') & (b != b'\t') | (b == 0x7f) | (b == 0xc2) | (b == b'#')
}

/// Removes colour codes, and control characters other than tab and newline. `spelled` are other
/// starts of a colour code than the real one, each of which must hold a `#`.
pub fn clean<'t>(text: &'t str, spelled: &[&str]) -> Cow<'t, str> {
    if !any_byte(text.as_bytes(), may_need_cleaning) {
        return Cow::Borrowed(text);
    }
    let mut cleaned = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let sequence = escape_sequence(rest, spelled);
        if sequence.is_none() && (!next.is_control() || matches!(next, '\n' | '\t')) {
            cleaned.push(next);
        }
        rest = &rest[sequence.unwrap_or(next.len_utf8())..];
    }
    Cow::Owned(cleaned)
}

/// The length of the terminal sequence that starts `text`. One that never ends is none, so that
/// a stray escape cannot swallow the message behind it.
fn escape_sequence(text: &str, spelled: &[&str]) -> Option<usize> {
    let end_of = |body: &str, inside: fn(&u8) -> bool| {
        let length = body.bytes().take_while(inside).count();
        let at = text.len() - body.len() + length;
        Some((at, *text.as_bytes().get(at)?))
    };
    if let Some(body) = spelled.iter().find_map(|s| text.strip_prefix(s)) {
        let (at, last) = end_of(body, |b| b.is_ascii_digit() || *b == b';')?;
        return (last == b'm').then_some(at + 1);
    }
    let body = text.strip_prefix('\x1b')?;
    if let Some(body) = body.strip_prefix('[') {
        let (at, last) = end_of(body, |b| (0x20..0x40).contains(b))?;
        return (0x40..0x7f).contains(&last).then_some(at + 1);
    }
    match end_of(body.strip_prefix(']')?, |b| *b >= b' ')? {
        (at, 0x07) => Some(at + 1),
        (at, _) => text[at..].starts_with("\x1b\\").then_some(at + 2),
    }
}

/// The start of `text`, in at most `most` bytes and an ellipsis. It must be masked already.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("{}…", text[..text.floor_char_boundary(most)].trim_end()))
}

/// Both ends of `text`, masked. A test's name is at the end of its id, and so is a file's in its path.
pub fn elide(text: &str, most: usize) -> String {
    let text = Masked::new(text);
    if text.len() <= most {
        return text.to_string();
    }
    let head = text.floor_char_boundary(most / 2);
    let tail = text.ceil_char_boundary(text.len() - most / 2);
    format!("{}…{}", &text[..head], &text[tail..])
}

/// `text`, masked and short enough to be quoted in a sentence.
pub fn brief(text: &str) -> String {
    short_line(&Masked::new(text))
}

/// The start of `text`, on one line.
pub fn short_line(text: &str) -> String {
    clip(text, 200).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A path from a report, with `/` between its components and no `./` ahead of them.
pub fn tidy_path(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Whether a tidy path is absolute, on whatever system wrote it.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of `total` names, and how many more there are.
pub fn some_of(names: impl IntoIterator<Item: AsRef<str>>, total: usize) -> String {
    let shown: Vec<_> = names.into_iter().take(3).map(|name| elide(name.as_ref(), 160)).collect();
    match total.saturating_sub(shown.len()) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "5%" or "0.3%". It is rounded up, so that a rate that is ruled out is never shown as lower than it is.
pub fn percent(rate: f64) -> String {
    let tenths = (rate * 1000.0).round();
    if tenths < 10.0 {
        format!("{:.1}%", tenths.max(1.0) / 10.0)
    } else {
        format!("{}%", (tenths / 10.0).ceil())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_keeps_the_words() {
        for (dirty, cleaned) in [
            ("\x1b[1;31mred\x1b[0m\tx\n", "red\tx\n"),
            ("\x1b]8;;file:///a\x07link\x1b]8;;\x1b\\", "link"),
            ("\x1b]never ends", "]never ends"),
            ("a\0b\rc\u{9b}d\x7f µ", "abcd µ"),
        ] {
            assert_eq!(clean(dirty, &[]), cleaned);
        }
    }

    #[test]
    fn shortening_respects_characters() {
        assert_eq!(clip("ééé", 3), "é…");
        assert_eq!(elide("éééééé", 6), "é…é");
        assert_eq!(some_of(["a", "b", "c", "d"], 9), "a, b, c and 6 more");
    }
}
