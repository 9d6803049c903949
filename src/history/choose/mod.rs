//! Which runs count, in what order, and which are kept. Nothing here touches a file.

mod baseline;
mod branch;
mod builds;
mod code_age;
mod earlier;
mod judged_run;
mod keep;
mod order;
mod selection;

pub use baseline::baseline_candidates;
pub use builds::{Listed, builds_and_earlier_attempts, by_build, join_parts};
pub use earlier::Earlier;
pub use judged_run::JudgedRun;
pub use keep::surplus;
pub use order::{sort, undated_among_unordered};
pub use selection::Selection;
