//! The answer of `split`.

use serde::Serialize;

use super::Problem;
use crate::text::Masked;

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct SplitAnswer {
    pub schema_version: u32,
    pub runs_analyzed: usize,
    /// The shard that was asked for, from 1. `shards` holds all, even then.
    pub index: Option<usize>,
    pub shards: Vec<Shard>,
    /// The units that no run has a time for.
    pub unknown: Vec<Masked>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
pub struct Shard {
    /// Longest first. They are never masked, since a script hands them to its runner.
    pub units: Vec<String>,
    pub seconds: f64,
}
