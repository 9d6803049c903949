//! JUnit XML.

pub mod dialect;
pub mod reader;
mod suite;

#[cfg(test)]
mod tests;
