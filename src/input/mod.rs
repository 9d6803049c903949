//! Paths to runs: expanding them, reading the files in parallel, and finding a failure's source.

mod error;
mod expand;
mod found;
mod locate;
mod read;
mod workspace;

pub use error::Error;
pub use expand::{Depth, expand};
pub use found::{File, Found, Group, name_of};
pub use locate::Locator;
pub use read::{Reader, Watch};
pub use workspace::Workspace;
