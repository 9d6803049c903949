//! Go's race detector.

use crate::model::{Code, Problem};

pub fn says_data_race(text: &str) -> bool {
    text.contains("WARNING: DATA RACE") || text.contains("race detected during execution of test")
}

pub fn data_race() -> Problem {
    Problem::new(Code::DataRace, "the race detector found a data race, which no rerun disproves")
}
