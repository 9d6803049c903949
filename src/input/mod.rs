//! Paths to files, and reports to runs in parallel. Recordings are only found: `history` reads them.

mod error;
mod expand;
mod found;
pub mod history_names;
mod paths;
mod read;
mod workspace;

pub use error::Error;
pub use expand::{Depth, find};
pub use found::{File, Found, Group, Match, Sources, name_of};
pub use paths::{differ_only_in_digits, natural};
pub use read::{Reader, Watch};
pub use workspace::Workspace;
