//! The limits on what one report may hold. A line of a few bytes can be a result, and gzip packs a
//! thousand of those into one, so a small file could otherwise take all the memory that there is.

use super::error::Cause;
use crate::model::Outcome;

/// Tests meet the limits sooner, so that they stay quick.
const SCALE: usize = if cfg!(test) { 10 } else { 1000 };
const MOST_RESULTS: usize = 5000 * SCALE;
/// One of these takes ten times the memory of a pass.
const MOST_WITHOUT_PASS: usize = 1000 * SCALE;
/// A suite's name is written once, and may be a part of each of its tests' ids.
const MOST_ID_BYTES: usize = (512 << 20) / (1000 / SCALE);

/// A reader counts each result where it starts, since some formats hold theirs back until the end.
#[derive(Default)]
pub struct Tally {
    results: usize,
    without_pass: usize,
}

impl Tally {
    /// Counts a test, one more attempt at a test, or a group of tests.
    #[inline]
    pub fn count(&mut self, outcome: Outcome) -> Result<(), Cause> {
        self.add(&Self { results: 1, without_pass: usize::from(outcome != Outcome::Passed) })
    }

    /// For a result that was counted as a pass, before it was known to be none.
    pub fn count_failure(&mut self) -> Result<(), Cause> {
        self.add(&Self { results: 0, without_pass: 1 })
    }

    /// For a result that was counted as a failure, and turned out to pass.
    pub fn count_pass(&mut self) {
        self.without_pass = self.without_pass.saturating_sub(1);
    }

    #[inline]
    pub fn add(&mut self, more: &Self) -> Result<(), Cause> {
        self.results += more.results;
        self.without_pass += more.without_pass;
        if self.results > MOST_RESULTS {
            return Err(Cause::TooMany("5 million results"));
        }
        check_failures(self.without_pass)
    }
}

#[inline]
pub fn check_failures(without_pass: usize) -> Result<(), Cause> {
    if without_pass > MOST_WITHOUT_PASS {
        return Err(Cause::TooMany("a million failures, skips and retries"));
    }
    Ok(())
}

#[inline]
pub fn check_id_bytes(bytes: usize) -> Result<(), Cause> {
    if bytes > MOST_ID_BYTES { Err(Cause::TooMany("512 MiB of ids")) } else { Ok(()) }
}
