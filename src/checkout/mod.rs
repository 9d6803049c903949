//! The project's source files, as far as an answer points into them.

mod locate;
mod modules;

pub use locate::Locator;
