//! A history as a row of cells. Their heights differ, so they can be read without colour.

use askama::Template;

use crate::analysis::Letters;

/// With more runs, a gap would be narrower than a pixel.
pub const MOST_WITH_GAPS: usize = 100;
/// How many of the newest runs stand beside a failure.
const STRIP: usize = 30;

/// The colour is for a CI system that blocks the style sheet.
#[derive(Clone, Copy)]
pub struct Look {
    pub class: &'static str,
    pub colour: &'static str,
    height: usize,
}

pub const PASSED: Look = Look { class: "passed", colour: "#7c9", height: 4 };
pub const RETRIED: Look = Look { class: "retried", colour: "#ea1", height: 10 };
pub const FAILED: Look = Look { class: "failed", colour: "#d34", height: 20 };
pub const TIME: Look = Look { class: "time", colour: "#8ad", height: 0 };
const EXCUSED: Look = Look { class: "excused", colour: "#97d", height: 15 };
const SET_ASIDE: Look = Look { class: "set-aside", colour: "#999", height: 20 };
const SKIPPED: Look = Look { class: "skipped", colour: "#888", height: 1 };
const OUTAGE: Look = Look { class: "outage", colour: "#ddd", height: 20 };

/// Each kind of cell, with its letters and what it means. The pass comes first.
const KINDS: [(Look, &[char], &str); 6] = [
    (PASSED, &['P'], "passed"),
    (RETRIED, &['R'], "passed on retry"),
    (FAILED, &['F'], "failed"),
    (EXCUSED, &[Letters::EXCUSED], "excused"),
    (SET_ASIDE, &Letters::IN_OUTAGE, "failed in an outage"),
    (SKIPPED, &['S'], "skipped"),
];

/// What the cells of some histories mean.
#[derive(Template)]
#[template(path = "legend.html")]
pub struct Legend {
    kinds: Vec<(Cells, &'static str)>,
}

impl Legend {
    /// `None` if they have no cells.
    pub fn of<'a>(histories: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        let seen = KINDS
            .iter()
            .filter(|(_, letters, _)| histories.clone().any(|history| history.contains(*letters)));
        let sample = |letter: char| Cells::strip(&letter.to_string());
        let kinds: Vec<_> =
            seen.map(|(_, letters, meaning)| (sample(letters[0]), *meaning)).collect();
        (!kinds.is_empty()).then_some(Self { kinds })
    }
}

/// As much of a history as a strip shows.
pub fn recent(history: &str) -> &str {
    &history[history.len().saturating_sub(STRIP)..]
}

/// Each cell is ten units wide. A stretch of like cells is one dashed line, which keeps a page small.
#[derive(Template)]
#[template(path = "cells.html")]
pub struct Cells {
    columns: usize,
    pixels: usize,
    has_gaps: bool,
    label: String,
    paths: Vec<(Look, String)>,
}

impl Cells {
    /// The newest runs, at a fixed size.
    pub fn strip(history: &str) -> Self {
        Self::new(recent(history), &[], recent(history).len())
    }

    /// `outages` has an entry for each letter of `history`, which fills the first of the `columns`.
    pub fn new(history: &str, outages: &[bool], columns: usize) -> Self {
        let is_one_of =
            |letters: &[char]| Vec::from_iter(history.chars().map(|l| letters.contains(&l)));
        // The others cover the passes, so that those need not be cut into many pieces.
        let executed = Vec::from_iter(history.chars().map(|letter| !"-S".contains(letter)));
        let layers = [(OUTAGE, outages.to_vec()), (PASSED, executed)].into_iter();
        let layers =
            layers.chain(KINDS[1..].iter().map(|(look, letters, _)| (*look, is_one_of(letters))));
        let paths =
            layers.map(|(look, is_drawn)| (look, path(&is_drawn, 20 - look.height.div_ceil(2))));
        let counts =
            KINDS.iter().map(|(_, letters, meaning)| (history.matches(*letters).count(), meaning));
        let counts =
            counts.filter(|(runs, _)| *runs > 0).map(|(runs, meaning)| format!("{runs} {meaning}"));
        Self {
            columns,
            pixels: columns.min(MOST_WITH_GAPS) * 8,
            has_gaps: columns <= MOST_WITH_GAPS,
            label: Vec::from_iter(counts).join(", "),
            paths: paths.filter(|(_, path)| !path.is_empty()).collect(),
        }
    }
}

fn path(is_drawn: &[bool], y: usize) -> String {
    let (mut path, mut start) = (String::new(), 0);
    for stretch in is_drawn.chunk_by(|a, b| a == b) {
        if stretch[0] {
            path += &format!("M{} {y}h{}", start * 10 + 1, stretch.len() * 10 - 1);
        }
        start += stretch.len();
    }
    path
}
