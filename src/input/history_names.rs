//! The names of the files in a history folder, by which they are told from reports.

use std::ffi::OsStr;
use std::path::Path;

pub const RECORDING_SUFFIX: &str = ".mcp-qa.json.gz";
pub const GITIGNORE: &str = ".gitignore";
/// Starts the name of a recording that is still being written.
pub const PARTIAL: &str = ".partial-";

pub(super) fn is_recording(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(RECORDING_SUFFIX.as_bytes())
}

/// Whether this is the name of a file that we put beside the recordings.
pub(super) fn is_housekeeping(name: &OsStr) -> bool {
    name == GITIGNORE || name.as_encoded_bytes().starts_with(PARTIAL.as_bytes())
}
