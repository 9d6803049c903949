//! Reports to one run: shards, attempts, reruns, repeats, second copies and exit codes.

mod attempts;
mod exit;
mod hooks;
mod once;
mod repeats;
mod rerun;
mod retries_folder;
mod run_like;
mod second_copy;
mod testng_folder;
mod unread;

pub use attempts::latest_executions;
pub use exit::{Exits, GivenPath};
pub use hooks::note_closing_hooks;
pub use once::count_once;
pub use repeats::{Repeats, fold_retries};
pub use rerun::{Reach, Rerun, apply_rerun};
pub use run_like::{RunLike, merge_runs};
pub use unread::compare_unread_failures;
