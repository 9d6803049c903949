//! Paths to runs, whether they hold reports or recordings.

mod baseline;
mod earlier;
mod loader;
mod strays;
mod successive;

pub use baseline::Baseline;
pub use earlier::Comparison;
pub use loader::{Loader, unreadable};
pub use strays::JudgedPaths;
pub use successive::SuccessiveRuns;
