//! Which tests to run, and how often. Each is plain logic over `execute::Tests`.

mod catalogue;
mod chance;
pub mod diagnose;
mod findings;
mod hunt;
mod invocations;
mod lookup;
mod measure;
mod own_selection;
mod progress;
mod rerun;
mod try_new;

#[cfg(test)]
mod tests;

pub use chance::{ruled_out_rate, runs_to_reproduce, runs_to_verify};
pub use hunt::{Hunt, Round, Rounds};
pub use invocations::{Invocations, Outcome};
pub use lookup::{KnownTest, Miss, experiment, has_passed};
pub use rerun::{Referee, Reruns, run_and_rerun};
