//! Paths to runs: expanding them, and reading the files in parallel.

mod error;
mod expand;
mod found;
mod read;
mod workspace;

pub use error::Error;
pub use expand::{Depth, expand};
pub use found::{File, Found, Group, Match, name_of};
pub use read::{Reader, Watch};
pub use workspace::Workspace;
