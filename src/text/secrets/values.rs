//! Finding the values that are known to be secrets, whole or in pieces.
//!
//! Runners shorten, wrap, escape and compare values, so a secret often turns up only in part.

use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::looks::changes;

/// What a text is, which decides whether a plain word in it can be a password.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// An id or a path.
    Name,
    Prose,
}

/// A shorter piece gives little away.
const SHORTEST_PIECE: usize = 8;
/// A piece this long is no chance, even if it is made of words.
const LONG_PIECE: usize = 16;
/// Each piece holds one of the anchors, which are this long and start this far apart.
const ANCHOR: usize = 5;
const STRIDE: usize = SHORTEST_PIECE - ANCHOR + 1;

/// What a runner puts where it has cut a value: `abc...xyz`, `abc[9 chars]xyz`, or a diff's `- xyz`.
const CUTS: [&str; 7] = ["…", "...", "[", "]", "\n", "-", "+"];

/// Where a value is masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Everywhere,
    /// Only whole, and where it is no part of a longer name or path, since such words are common there.
    Alone,
    /// The same, and never in an id.
    AloneInProse,
}

#[derive(Default)]
pub struct Values {
    values: Vec<(String, Reach)>,
    /// For each pattern of the search, its value's index and its place there.
    anchors: Vec<(usize, Range<usize>)>,
    search: Option<AhoCorasick>,
}

impl Values {
    /// Returns whether any was new.
    pub fn add(&mut self, more: Vec<(String, Reach)>) -> bool {
        let before = self.values.len();
        self.values.extend(more);
        self.values.sort_unstable();
        self.values.dedup();
        if self.values.len() == before {
            return false;
        }
        self.anchors.clear();
        for (index, (value, reach)) in self.values.iter().enumerate() {
            let length = if *reach == Reach::Everywhere { ANCHOR } else { value.len() };
            let starts = (0..=value.len().saturating_sub(length)).step_by(STRIDE);
            self.anchors
                .extend(starts.map(|start| (index, start..value.len().min(start + length))));
        }
        self.search = AhoCorasick::new(self.signs()).ok();
        true
    }

    pub fn signs(&self) -> impl Iterator<Item = &[u8]> {
        self.anchors.iter().map(|(value, place)| &self.values[*value].0.as_bytes()[place.clone()])
    }

    pub fn find(&self, text: &str, setting: Setting) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        let mut last = None;
        for hit in self.search.iter().flat_map(|search| search.find_overlapping_iter(text)) {
            let (index, anchor) = &self.anchors[hit.pattern()];
            // A long secret has many anchors, which all lead to the same piece.
            let alignment = Some((*index, hit.start().wrapping_sub(anchor.start)));
            if last == alignment && found.last().is_some_and(|piece| hit.end() <= piece.end) {
                continue;
            }
            let (value, reach) = &self.values[*index];
            let piece = Piece::around(text, hit.start(), value, anchor.start);
            let is_secret = match reach {
                Reach::Everywhere => piece.is_telling(text),
                Reach::AloneInProse if setting == Setting::Name => false,
                Reach::Alone | Reach::AloneInProse => stands_alone(text, &piece.place),
            };
            if is_secret {
                found.push(piece.place);
                last = alignment;
            }
        }
        found
    }
}

/// The other places at which `text` holds the end of `secret`. Its shape shows only at its start.
pub fn ends_of(secret: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let end = secret.len().checked_sub(SHORTEST_PIECE).map(|at| secret.floor_char_boundary(at));
    let hits = end
        .into_iter()
        .flat_map(|end| text.match_indices(&secret[end..]).map(move |(at, _)| (at, end)));
    let pieces = hits.map(|(at, end)| Piece::around(text, at, secret, end));
    pieces.filter(|piece| changes(&text[piece.place.clone()]) > 0).map(|piece| piece.place)
}

/// As much of a value as a text holds in one place.
struct Piece {
    place: Range<usize>,
    has_start: bool,
    has_end: bool,
}

impl Piece {
    /// Byte `at` of the text is byte `offset` of the value.
    fn around(text: &str, at: usize, value: &str, offset: usize) -> Self {
        let ((before, after), (start, rest)) =
            (text.as_bytes().split_at(at), value.as_bytes().split_at(offset));
        let back = before.iter().rev().zip(start.iter().rev()).take_while(|(a, b)| a == b).count();
        let ahead = after.iter().zip(rest).take_while(|(a, b)| a == b).count();
        Self {
            place: text.floor_char_boundary(at - back)..text.ceil_char_boundary(at + ahead),
            has_start: back == start.len(),
            has_end: ahead == rest.len(),
        }
    }

    /// A secret may hold a common word, which is no piece of it wherever else it stands.
    fn is_telling(&self, text: &str) -> bool {
        let piece = &text[self.place.clone()];
        // The value may have a dot just where an ellipsis is.
        let dots = |trimmed: &str| piece.len() - trimmed.len();
        let before =
            text[..self.place.start + dots(piece.trim_start_matches('.'))].trim_end_matches(' ');
        let after =
            text[self.place.end - dots(piece.trim_end_matches('.'))..].trim_start_matches(' ');
        let is_cut = |cut: &&str| {
            self.has_start && after.starts_with(cut) || self.has_end && before.ends_with(cut)
        };
        self.has_start && self.has_end
            || piece.len() >= LONG_PIECE
            || piece.len() >= SHORTEST_PIECE && (changes(piece) >= 2 || CUTS.iter().any(is_cut))
    }
}

fn stands_alone(text: &str, word: &Range<usize>) -> bool {
    let joins = |character: char| character.is_alphanumeric() || "_-/\\".contains(character);
    let (before, after) = (&text[..word.start], &text[word.end..]);
    !before.strip_suffix('.').unwrap_or(before).ends_with(joins)
        && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
}
