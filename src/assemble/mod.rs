//! Reports to runs: which files belong together, in what order, and what repeats and reruns mean.

mod attempts;
mod branch;
mod code_age;
mod exit;
mod group;
mod hooks;
mod order;
mod overlap;
mod repeats;
mod rerun;
mod run_like;
mod second_copy;
mod select;
mod unread;

pub use attempts::{attempt, latest_executions};
pub use branch::{LONG_LIVED, NO_BRANCH, evidence_branch, is_evidence, is_same_change};
pub use code_age::{CodeAge, code_ages};
pub use exit::{Exits, GivenPath};
pub use group::{differ_only_in_digits, first_difference};
pub use hooks::note_closing_hooks;
pub use order::{Order, natural, sort, undated_among_unordered};
pub use overlap::mostly_repeat;
pub use repeats::{Repeats, fold_retries};
pub use rerun::{Reach, Rerun, apply_rerun};
pub use run_like::RunLike;
pub use second_copy::drop_second_copies;
pub use select::{by_build, join_parts, keep_newest, remove_own};
pub use unread::compare_unread_failures;
