//! What the results say: totals, causes, and each test's past.

mod cached;
mod classify;
mod costs;
mod course;
mod details;
mod groups;
mod history;
mod letters;
mod marks;
mod mass_failures;
mod median;
mod moved;
mod outages;
mod outline;
mod overlap;
mod roster;
mod row;
mod shards;
mod slowdowns;
mod snapshot;
mod subtests;
mod totals;
mod units;

pub use classify::{
    ALPHA, BREAKAGE, Class, Classification, Method, Step, classify, ending_chance,
    without_breakages,
};
pub use costs::{BuildResult, Cost, Setbacks, add_seconds, costs};
pub use course::{Trend, onset, trend};
pub use details::details;
pub use groups::{group_by, group_by_cause};
pub use history::{History, in_a_row, unrelated};
pub use letters::Letters;
pub use mass_failures::{MassFailure, mass_failures, up_to_newest_tests};
pub use median::median;
pub use outages::Counts;
pub use outline::{Outline, final_failure};
pub use overlap::mostly_repeat;
pub use roster::{Listing, Roster, Scopes};
pub use row::Row;
pub use shards::deal;
pub use slowdowns::{
    FEWEST_PASSES, LOSS_TO_GATE, LOSS_TO_REPORT, NOTABLE_SPEED_FACTOR, Slowdowns, Timing, slowdowns,
};
pub use snapshot::{Snapshot, marks_of};
pub use subtests::families;
pub use totals::{Totals, is_executed_test, run_problems, slowest};
pub use units::Units;
