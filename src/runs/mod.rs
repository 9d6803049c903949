//! Reports to runs: which files belong together, in what order, and what repeats and reruns mean.

mod aliases;
mod exit;
mod group;
mod order;
mod origin;
mod overlap;
mod pairs;
mod repeats;
mod rerun;
mod select;

pub use aliases::Aliases;
pub use exit::Exits;
pub use group::{differ_only_in_digits, first_difference};
pub use order::{Order, natural, sort};
pub use origin::{Namesake, Origin};
pub use overlap::mostly_repeat;
pub use pairs::{Pair, pair_up};
pub use repeats::{Repeats, fold_retries};
pub use rerun::{Rerun, apply_rerun};
pub use select::{is_evidence, join_parts, keep_newest, remove_own};

use crate::model::{Run, RunInfo};

/// A run, or what a command keeps of one.
pub trait RunLike {
    fn info(&self) -> &RunInfo;

    fn info_mut(&mut self) -> &mut RunInfo;

    /// Takes in the results of another part of the same run.
    fn merge(&mut self, other: Self);
}

impl RunLike for Run {
    fn info(&self) -> &RunInfo {
        &self.info
    }

    fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.info
    }

    fn merge(&mut self, other: Self) {
        self.reports.extend(other.reports);
        self.problems.extend(other.problems);
    }
}
