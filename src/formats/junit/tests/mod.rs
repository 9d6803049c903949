//! The reader as a whole: bytes in, cases and problems out.

mod causes;
mod damage;
mod dialects;
mod generated;
mod pieces;
mod structure;

use crate::formats::CHUNK;
use crate::formats::tests::{Read, chunks, config, everything, read, refusal, text, try_read};

/// A suite without a name, so that ids are bare.
fn suite(inside: &str) -> String {
    format!("<testsuite>{inside}</testsuite>")
}
