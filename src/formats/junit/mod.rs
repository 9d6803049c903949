//! JUnit XML, which has no standard. `docs/reports.md` says how it is read.

mod case;
mod element;
mod reader;
mod suite;

#[cfg(test)]
mod tests;

use super::format::{Format, Read, Start};

pub const FORMAT: Format = Format {
    name: "JUnit XML",
    extensions: &["xml"],
    is_start,
    read: Read::Xml(reader::read),
    openings: &["<testsuite", "<testcase", "<testrun"],
    insides: &["</testcase", "</testsuite", "<failure"],
};

fn is_start(start: &Start) -> bool {
    match start.root {
        b"testsuites" | b"testsuite" => true,
        // In a log, these two are more likely a quotation than a report.
        b"testrun" | b"testcase" => !start.follows_only_output,
        _ => false,
    }
}
