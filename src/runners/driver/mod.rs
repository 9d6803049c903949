//! What every driver is made of. A driver starts one runner, asks for its results and selects its tests.
//!
//! It is pure: it is given the user's arguments, and gives back arguments, variables and files.
//! `docs/run.md` says what each one does.

mod arguments;
mod context;
mod findings;
mod interface;
mod launch;
mod notes;

pub use arguments::{Arguments, Takes, literal, script_literal};
pub use context::{AttemptContext, CONSOLE, Machine, RESULTS};
pub use findings::Findings;
pub use interface::{Driver, Ended, Failed, Obstacle};
pub use launch::{Launch, Listen, Reprint};
pub use notes::Notes;
