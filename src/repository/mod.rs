//! The project's commit, and its source files and their owners, as far as an answer points into them.

mod codeowners;
mod folders;
mod git;
mod globs;
mod index;
mod locate;
mod modules;
mod owners;
mod packages;
mod test_files;
mod walk;

pub use git::Head;
pub use locate::Locator;
pub use owners::Owners;
pub use test_files::TestFiles;
pub use walk::source_files;
