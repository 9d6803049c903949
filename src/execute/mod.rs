//! Running tests. `interface` is the one way to do it. `test_command` does it for the user's command, and
//! `invocation` for each runner that `meeting` finds that command to start.

mod assignments;
mod attempts;
mod checkout;
mod checkout_copy;
mod conditions;
mod folder_in_ids;
mod fresh;
mod interface;
mod invocation;
mod kept;
mod machine;
pub mod meeting;
mod own_command;
pub mod process;
mod runner_command;
mod test_command;
mod wording;
mod wrapper_coverage;

pub use crate::runners::driver::{Conditions, Options};
pub use assignments::learn_secrets;
pub use attempts::{Finished, Surroundings};
pub use checkout::is_by_product;
pub use interface::{Error, Results, Selection, Tests};
pub use invocation::Invocation;
pub use machine::{CommandExecutor, Executor, Meet, Start};
pub use process::Exit;
#[cfg(test)]
pub use runner_command::RunnerCommand;
pub use test_command::{CommandRequest, TestCommand};
pub use wording::{shown, shown_with};
