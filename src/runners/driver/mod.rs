mod arguments;
mod context;
mod ended;
mod hook;
mod interface;
mod launch;
mod review;

pub use arguments::{Arguments, LONGEST_PATTERN, Takes, literal, script_literal};
pub use context::{AttemptContext, CONSOLE, Machine, Options, RESULTS};
pub use ended::Ended;
pub use hook::{NotedTest, Notes, review_notes, select_by_hook};
pub use interface::{Driver, LookUp, Obstacle, WayIn, WithoutTests};
pub use launch::{Files, Launch, Listen, Reprint};
pub use review::Review;
