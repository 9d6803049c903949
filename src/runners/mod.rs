//! What is known of each test runner.

mod frames;

pub use frames::{Frame, Lookup, frames};
