//! The project's source files, as far as an answer points into them.

mod locate;

pub use locate::Locator;
