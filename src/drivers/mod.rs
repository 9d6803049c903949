//! How each known test runner is started, asked for its results and made to rerun its failures.
//!
//! A driver is pure. It is given the user's command, and gives back arguments, variables and
//! files. `docs/run.md` says what each one does.

mod arguments;
mod attempt_context;
mod command;
mod driver;
mod earlier_steps;
mod findings;
mod last_failures;
mod later_steps;
mod launch;
mod notes;
mod other_folder;
mod programs;
mod script;
mod shell;
mod wrappers;

mod ctest;
mod go;
mod jest;
mod maven;
mod nextest;
mod playwright;
mod pytest;
mod rspec;
mod vitest;

#[cfg(test)]
mod tests;

pub use attempt_context::{AttemptContext, Machine, RESULTS};
pub use command::{Command, Refusal, review_without_driver};
pub use driver::Ended;
pub use findings::Findings;
pub use last_failures::may_select_last_failures;
pub use launch::{Launch, Listen, Reprint};
pub use programs::needs_input;

use self::driver::Driver;

const ALL: [&dyn Driver; 9] = [
    &pytest::Pytest,
    &go::Go,
    &jest::Jest,
    &vitest::Vitest,
    &nextest::Nextest,
    &playwright::Playwright,
    &maven::Maven,
    &rspec::Rspec,
    &ctest::Ctest,
];

pub fn names() -> [&'static str; ALL.len()] {
    ALL.map(Driver::name)
}
