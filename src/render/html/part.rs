//! One titled part of a page, and the room that its entries may take.

use std::fmt::Display;

/// The bytes of a list that is not the page's main one.
pub const SIDE_LIST_BYTES: usize = 100_000;
/// A list shows this many entries, however large they are.
pub const FEWEST_ENTRIES: usize = 10;

#[derive(Default)]
pub struct Part {
    pub title: &'static str,
    /// Its class in the style sheet.
    pub kind: &'static str,
    pub total: Option<usize>,
    /// Empty unless it is a table.
    pub columns: Vec<&'static str>,
    /// Already drawn.
    pub entries: String,
    /// Already drawn.
    pub legend: Option<String>,
    pub remarks: Vec<String>,
    /// How many entries did not fit.
    pub left_out: usize,
    /// The filters apply to it.
    pub has_tests: bool,
}

impl Part {
    /// As many of the `entries` as fit in `room` bytes, and a count of the rest.
    pub fn list(
        title: &'static str,
        room: usize,
        entries: impl ExactSizeIterator<Item = impl Display>,
    ) -> Self {
        let total = entries.len();
        let (entries, drawn) = fill(room, FEWEST_ENTRIES, entries);
        Self { title, total: Some(total), entries, left_out: total - drawn, ..Self::default() }
    }
}

/// The first `entries`, at least the `fewest`, and how many they are.
pub fn fill(
    room: usize,
    fewest: usize,
    mut entries: impl Iterator<Item = impl Display>,
) -> (String, usize) {
    let (mut text, mut drawn) = (String::new(), 0);
    while (text.len() < room || drawn < fewest)
        && let Some(entry) = entries.next()
    {
        text += &format!("{entry}\n");
        drawn += 1;
    }
    (text, drawn)
}

pub fn escaped_size(text: &str) -> usize {
    text.len() + 4 * text.matches(['"', '\'', '&', '<', '>', '#']).count()
}
