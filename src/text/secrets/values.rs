//! Finding the values that are known to be secrets, whole or cut short.

use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::Setting;

/// A value is searched for by this many bytes at either end. A shorter piece gives little away.
const END: usize = 8;

/// What a runner puts where it has shortened or wrapped a value, as in `abc...xyz` and `abc[9 chars]xyz`.
const CUTS: [&str; 6] = ["…", "...", "[", "]", "\n", "<"];

/// Where a value is masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Everywhere,
    /// Only where it is no part of a longer name or path, since such words are common there.
    Alone,
    /// The same, and never in an id.
    AloneInProse,
}

#[derive(Default)]
pub struct Values {
    values: Vec<(String, Reach)>,
    /// Two patterns for each value: its start, and its end.
    ends: Option<AhoCorasick>,
}

impl Values {
    /// Returns whether any was new.
    pub fn add(&mut self, more: Vec<(String, Reach)>) -> bool {
        let before = self.values.len();
        self.values.extend(more);
        self.values.sort_unstable();
        self.values.dedup();
        let is_new = self.values.len() > before;
        if is_new {
            self.ends = AhoCorasick::new(self.signs()).ok();
        }
        is_new
    }

    pub fn signs(&self) -> impl Iterator<Item = &[u8]> {
        self.values.iter().flat_map(|(value, _)| {
            let (value, length) = (value.as_bytes(), value.len().min(END));
            [&value[..length], &value[value.len() - length..]]
        })
    }

    pub fn find(&self, text: &str, setting: Setting) -> impl Iterator<Item = Range<usize>> {
        let hits = self.ends.iter().flat_map(move |ends| ends.find_overlapping_iter(text));
        hits.filter_map(move |hit| {
            let (value, reach) = &self.values[hit.pattern().as_usize() / 2];
            let (found, is_cut) = match hit.pattern().as_usize() % 2 {
                0 => from_start(text, hit.start(), value),
                _ => up_to_end(text, hit.end(), value),
            };
            let is_whole = found.len() == value.len();
            let is_secret = match reach {
                Reach::Everywhere => is_whole || is_cut,
                Reach::AloneInProse if setting == Setting::Name => false,
                Reach::Alone | Reach::AloneInProse => is_whole && stands_alone(text, &found),
            };
            is_secret.then_some(found)
        })
    }
}

/// As much of `value` as starts at `start`, and whether a cut follows it.
fn from_start(text: &str, start: usize, value: &str) -> (Range<usize>, bool) {
    let same = text.as_bytes()[start..].iter().zip(value.as_bytes()).take_while(|(a, b)| a == b);
    let end = text.floor_char_boundary(start + same.count());
    // The value may have a dot just where the ellipsis starts.
    let rest = &text[text[..end].trim_end_matches('.').len()..];
    (start..end, CUTS.iter().any(|cut| rest.trim_start_matches(' ').starts_with(cut)))
}

/// As much of `value` as ends at `end`, and whether it follows a cut.
fn up_to_end(text: &str, end: usize, value: &str) -> (Range<usize>, bool) {
    let pairs = text.as_bytes()[..end].iter().rev().zip(value.as_bytes().iter().rev());
    let start = text.ceil_char_boundary(end - pairs.take_while(|(a, b)| a == b).count());
    let before = &text[..text.len() - text[start..].trim_start_matches('.').len()];
    (start..end, CUTS.iter().any(|cut| before.trim_end_matches(' ').ends_with(cut)))
}

fn stands_alone(text: &str, word: &Range<usize>) -> bool {
    let joins = |character: char| character.is_alphanumeric() || "_-/\\".contains(character);
    let (before, after) = (&text[..word.start], &text[word.end..]);
    !before.strip_suffix('.').unwrap_or(before).ends_with(joins)
        && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
}
