//! Answers to text. Each markup owns its escaping, so that text from a report stays text.

mod blocks;
mod diagnose;
mod document;
pub mod github;
pub mod guard;
mod health;
pub mod html;
pub mod json;
pub mod junit;
mod layout;
pub mod markdown;
mod phrases;
mod quarantine;
pub mod terminal;
#[cfg(test)]
mod tests;

pub use document::Extent;
pub use layout::Layout;
