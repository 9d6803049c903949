//! Runs over time: the history folder, the order of runs, whose runs count, and what is kept.
//!
//! `choose` and `format` are pure. `read`, `record` and `folder` touch the files.

mod choose;
mod folder;
mod format;
mod read;
mod record;

pub use choose::{
    Earlier, JudgedRun, Selection, builds_and_earlier_attempts, sort, undated_among_unordered,
};
pub use folder::{create_folder, is_new_folder};
pub use read::{Baseline, Comparison, JudgedPaths, Loader, SuccessiveRuns};
pub use record::Recorder;
