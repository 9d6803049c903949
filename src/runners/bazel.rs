//! Bazel, for a test that writes no report of its own.

use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    hides_cause: |message| message.starts_with("exited with error code "),
    is_filler: |line| {
        let starts = ["Generated test.", "exec ${PAGER", "Executing tests from ", "----------"];
        starts.iter().any(|start| line.starts_with(start))
    },
    ..Quirks::NONE
};
