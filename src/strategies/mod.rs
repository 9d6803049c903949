//! Which tests to run, and how often. Each is plain logic over `execute::Tests`.

mod catalogue;
mod hunt;
mod own_selection;
mod rerun;

#[cfg(test)]
mod tests;

pub use hunt::hunt;
pub use rerun::{Attempts, Reruns, run_and_rerun};
