//! Recording a test whose id holds a secret.
//!
//! A recording keeps the masked id and a hash of the real one, its seal. So the test keeps its history
//! whichever variables are set, and two tests that differ only in their secrets stay two.

use xxhash_rust::xxh3::xxh3_64;

use crate::runners::steady_spelling;
use crate::text::{SEAL, SEAL_DIGITS};

/// The name that a test has in memory, once it is read from a recording.
pub fn sealed_name(masked_name: &str, seal: u64) -> String {
    format!("{masked_name}{SEAL}{seal:0SEAL_DIGITS$x}")
}

/// `None` unless the id was read from a recording that masks it.
pub fn recorded_seal(id: &str) -> Option<u64> {
    u64::from_str_radix(id.split_once(SEAL)?.1.get(..SEAL_DIGITS)?, 16).ok()
}

/// Equal for an id and for what a recording keeps of it.
pub fn seal_of(id: &str) -> u64 {
    let hash = || xxh3_64(steady_spelling(id).as_deref().unwrap_or(id).as_bytes());
    recorded_seal(id).unwrap_or_else(hash)
}
