//! Dart's and Flutter's tests, through junitreport.

use super::frame::Frame;
use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    hides_cause: |message| message.ends_with(", see stacktrace for details"),
    is_filler: |line| {
        let starts = [
            "Test failed. See exception logs",
            "The test description was:",
            "When the exception was thrown",
            "<asynchronous suspension>",
            "(elided ",
            "package:",
            "══",
        ];
        let is_numbered_frame = line.strip_prefix('#').is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(".dart")
        });
        matches!(line, "Failure:" | "Error:" | "Stacktrace:")
            || is_numbered_frame
            || starts.iter().any(|start| line.starts_with(start))
    },
    // `test/price_test.dart 12:5  main.<fn>`
    frame: |line, _| {
        let (path, rest) = line.split_once(' ').filter(|(path, _)| path.ends_with(".dart"))?;
        Frame::new(path, rest.split(':').next()?)
    },
    ..Quirks::NONE
};
