//! .NET's test loggers, and its traces.

mod driver;

use super::frame::Frame;
use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    // `at Kiln.DoorTests.Opens() in /src/DoorTests.cs:line 24`
    frame: |line, _| {
        let (call, number) = line.strip_prefix("at ")?.rsplit_once(":line ")?;
        Frame::new(call.split_once(") in ")?.1, number)
    },
    // The suite is `net8.0/Shop.dll` in TRX, and `Shop.dll > net8.0` in the other formats.
    assembly_and_framework: |suite| {
        let in_folder = || suite.rsplit_once('/').map(|(folder, file)| (file, folder));
        suite.split_once(" > ").or_else(in_folder).unwrap_or((suite, ""))
    },
    ..Quirks::NONE
};

/// How many bytes at the start of a test's `name` only repeat its `class`.
pub fn class_prefix(name: &str, class: &str) -> usize {
    let rest = name.strip_prefix(class).and_then(|rest| rest.strip_prefix('.'));
    rest.filter(|rest| !class.is_empty() && !rest.is_empty()).map_or(0, |_| class.len() + 1)
}

/// What `dotnet test` says when its test host crashed, hung or was cancelled. The run's outcome is
/// then just `Failed`, as it is for any failed test.
pub fn says_run_was_aborted(text: &str) -> bool {
    ["test run was aborted", "Aborting test run", "host process crashed", "test run was canceled"]
        .iter()
        .any(|sign| text.contains(sign))
}

/// Whether an error that was logged for the whole run says only that a test failed.
pub fn only_repeats_failure(text: &str) -> bool {
    text.ends_with(" [FAIL]") || text.starts_with("Exit code indicates failure: '2'")
}
