//! A test's history as text.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::model::Mark;

/// A letter per run, oldest first: P passed, R passed on retry, F failed, S skipped, - absent.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(transparent, inline)]
pub struct Letters(Box<str>);

impl Letters {
    /// People are also shown which failures do not count: those that were excused, and the failures
    /// and retries in an outage. In JSON they are plain `F` and `R`.
    pub const EXCUSED: char = 'E';
    pub const IN_OUTAGE: [char; 2] = ['f', 'r'];

    /// `outages` has an entry for each of the `marks`.
    pub fn new(marks: &[Mark], outages: &[bool], is_excused: impl Fn(usize) -> bool) -> Self {
        let letter = |(run, mark): (usize, &Mark)| match mark.letter() {
            letter @ ('F' | 'R') if outages[run] => letter.to_ascii_lowercase(),
            'F' if is_excused(run) => Self::EXCUSED,
            letter => letter,
        };
        Self(marks.iter().enumerate().map(letter).collect())
    }
}

impl std::ops::Deref for Letters {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Serialize for Letters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_ascii_uppercase().replace(Self::EXCUSED, "F"))
    }
}
