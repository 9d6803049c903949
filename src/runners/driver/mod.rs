mod abilities;
mod arguments;
mod context;
mod ended;
mod hook;
mod interface;
mod launch;
mod listing;
mod noted;
mod notes;
mod review;

pub use abilities::{
    Abilities, Discovery, OwnCommand, TestOrder, ends_of_id, readable_pattern, split_id,
};
pub use arguments::{Arguments, LONGEST_PATTERN, Takes, literal, script_literal};
pub use context::{
    AttemptContext, CONSOLE, Conditions, Machine, Options, PATH_SEPARATOR, Place, RESULTS,
};
pub use ended::Ended;
pub use hook::{review_notes, select_by_hook};
pub use interface::{Driver, LookUp, Obstacle, WayIn, WithoutTests};
pub use launch::{Files, Launch, Listen, Reprint};
pub use listing::{ListedCase, list_cases};
pub use noted::{files_of_notes, report_of_hook};
pub use notes::{NotedResult, NotedTest, Notes};
pub use review::Review;
