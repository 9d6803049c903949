//! JUnit XML.

pub mod reader;
mod suite;

#[cfg(test)]
mod tests;
