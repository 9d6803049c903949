//! Running tests.

pub mod command_line;
pub mod process;
