//! What the user's command does: which runner it starts, and through which wrappers and scripts.

mod command;
mod earlier_steps;
mod last_failures;
mod later_steps;
mod other_folder;
mod programs;
mod script;
mod shell;
mod wrappers;

#[cfg(test)]
mod tests;

pub use command::{Command, Refusal, review_without_driver};
pub use last_failures::may_select_last_failures;
pub use programs::needs_input;
