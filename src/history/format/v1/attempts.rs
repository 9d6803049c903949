//! The attempts of a test that had more than one.

use serde::{Deserialize, Serialize};

use crate::model::{Attempt, Case, Outcome};

const LETTERS: [(char, Outcome); 4] = [
    ('P', Outcome::Passed),
    ('F', Outcome::Failed),
    ('E', Outcome::Errored),
    ('S', Outcome::Skipped),
];

pub fn to_letter(outcome: Outcome) -> char {
    LETTERS.iter().find(|known| known.1 == outcome).map_or('F', |known| known.0)
}

pub fn from_letter(letter: char) -> Option<Outcome> {
    LETTERS.iter().find(|known| known.0 == letter).map(|known| known.1)
}

#[derive(Serialize, Deserialize)]
pub struct Attempts {
    /// An index in the group's `names`.
    pub test: usize,
    outcomes: String,
    seconds: Vec<Option<f64>>,
    /// How many of the last ones were reruns.
    reruns: usize,
}

impl Attempts {
    pub fn of(test: usize, case: &Case) -> Option<Self> {
        let attempts = Some(case.attempts()).filter(|attempts| attempts.len() > 1)?;
        Some(Self {
            test,
            outcomes: attempts.iter().map(|attempt| to_letter(attempt.outcome)).collect(),
            seconds: attempts.iter().map(|attempt| attempt.seconds).collect(),
            reruns: attempts.iter().filter(|attempt| attempt.is_rerun).count(),
        })
    }

    /// `None` if they are damaged.
    pub fn decode(&self) -> Option<Vec<Attempt>> {
        let first_rerun = self.outcomes.len().checked_sub(self.reruns)?;
        if self.outcomes.is_empty() || self.seconds.len() != self.outcomes.len() {
            return None;
        }
        let attempt = |(index, (letter, seconds)): (usize, (char, &Option<f64>))| {
            let is_rerun = index >= first_rerun;
            Some(Attempt { is_rerun, ..Attempt::bare(from_letter(letter)?, *seconds) })
        };
        self.outcomes.chars().zip(&self.seconds).enumerate().map(attempt).collect()
    }
}
