//! Tests that a team has chosen to put up with, for a reason and for a time.

mod entry;
mod index;
mod moved;
mod problems;
mod status;

pub use entry::{Quarantine, RECENT_RUNS};
pub use index::QuarantineIndex;
pub use moved::new_ids;
pub(super) use problems::problems;
pub use status::{CLEAN_PASSES, QuarantineStatus, Review, review};
