//! What a driver knows of an attempt beyond its reports.

use std::path::PathBuf;

use crate::model::Problem;

#[derive(Debug, Default)]
pub struct Findings {
    /// What failed outside the tests.
    pub problems: Vec<Problem>,
    /// What a failure may have kept from running, which only the whole command can make up for.
    pub left_out: Option<String>,
    /// What a failure may have kept from running, which a rerun of just the failures will run too.
    pub left_to_rerun: Option<String>,
    /// The user's own reports and coverage files, which a rerun would overwrite.
    pub own_files: Vec<PathBuf>,
}
