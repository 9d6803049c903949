//! Bazel, for a test that writes no report of its own.

use super::quirks::Quirks;

pub struct Bazel;

impl Quirks for Bazel {
    fn hides_cause(&self, message: &str) -> bool {
        message.starts_with("exited with error code ")
    }

    fn is_filler(&self, line: &str) -> bool {
        let starts = ["Generated test.", "exec ${PAGER", "Executing tests from ", "----------"];
        starts.iter().any(|start| line.starts_with(start))
    }
}
