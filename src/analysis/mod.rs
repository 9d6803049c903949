//! What the results say: totals, causes, and each test's past.

mod classify;
mod groups;
mod history;
mod marks;
mod outline;
mod slowdowns;
mod snapshot;
mod subtests;
mod totals;
mod trail;

pub use classify::{ALPHA, Class, Method, Step, classify, ending_chance, without_breakages};
pub use groups::group_by_cause;
pub use history::{History, unrelated};
pub use outline::{Outline, final_failure};
pub use slowdowns::{LOSS_TO_GATE, NOTABLE_SPEED_FACTOR, Slowdowns, Timing, slowdowns};
pub use snapshot::Snapshot;
pub use subtests::families;
pub use totals::{Totals, is_executed_test, run_problems, slowest};
pub use trail::Trail;
