//! Running tests. `interface` is the one way to do it, and `test_command` does it for the user's command.

mod assignments;
mod checkout;
mod command_line;
mod fresh;
mod interface;
mod kept;
mod machine;
pub mod process;
mod test_command;
mod wording;

pub use crate::runners::driver::Options;
pub use assignments::learn_secrets;
pub use interface::{Error, OwnSelection, Results, Selection, Tests};
pub use machine::Executor;
pub use test_command::{CommandRequest, TestCommand};
