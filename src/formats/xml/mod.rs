//! XML as tags and text.

pub mod entities;
pub mod scan;
pub mod tag;
