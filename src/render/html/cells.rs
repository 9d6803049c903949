//! A history as a row of cells. Their heights differ, so they can be read without colour.

use askama::Template;

use crate::text::count;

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
const SKIPPED: Look = Look { class: "skipped", colour: "#888", height: 1 };
const OUTAGE: Look = Look { class: "outage", colour: "#ddd", height: 20 };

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
        let recent = &history[history.len().saturating_sub(STRIP)..];
        Self::new(recent, &[], recent.len())
    }

    /// `outages` has an entry for each letter of `history`, which fills the first of the `columns`.
    pub fn new(history: &str, outages: &[bool], columns: usize) -> Self {
        let is_one_of =
            |letters: &str| history.chars().map(|letter| letters.contains(letter)).collect();
        // The others cover the passes, so that those need not be cut into many pieces.
        let layers: [(Look, Vec<bool>); 5] = [
            (OUTAGE, outages.to_vec()),
            (PASSED, is_one_of("PRF")),
            (SKIPPED, is_one_of("S")),
            (RETRIED, is_one_of("R")),
            (FAILED, is_one_of("F")),
        ];
        let paths =
            layers.map(|(look, is_drawn)| (look, path(&is_drawn, 20 - look.height.div_ceil(2))));
        let [failed, retried] = ['F', 'R'].map(|letter| history.matches(letter).count());
        Self {
            columns,
            pixels: columns.min(MOST_WITH_GAPS) * 8,
            has_gaps: columns <= MOST_WITH_GAPS,
            label: format!(
                "{failed} failed and {retried} retried of {}",
                count(history.len(), "run")
            ),
            paths: paths.into_iter().filter(|(_, path)| !path.is_empty()).collect(),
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
