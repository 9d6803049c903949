//! Which tests to run, and how often. Each is plain logic over `execute::Tests`.

mod catalogue;
mod findings;
mod hunt;
mod invocations;
mod measure;
mod own_selection;
mod progress;
mod rerun;

#[cfg(test)]
mod tests;

pub use hunt::{HUNT, Round, hunt};
pub use invocations::{Invocations, Outcome};
pub use rerun::{Referee, Reruns, run_and_rerun};
