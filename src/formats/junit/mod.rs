//! JUnit XML, which has no standard. `docs/reports.md` says how it is read.

mod case;
mod element;
mod pieces;
mod placeholders;
mod reader;
mod suite;

#[cfg(test)]
mod tests;

use self::pieces::Pieces;
use self::placeholders::drop_placeholders;
use self::reader::Reader;
use super::builder::Builder;
use super::error::Cause;
use super::format::{Format, Read, Start};
use super::xml::Scanner;

pub const FORMAT: Format = Format {
    name: "JUnit XML",
    extensions: &["xml"],
    is_start,
    read: Read::Xml(read),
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

/// Reads the root that starts here.
fn read(scanner: &mut Scanner, builder: &mut Builder) -> Result<(), Cause> {
    let first_case = builder.report.cases.len();
    let (mut reader, mut pieces) = (Reader::new(builder), Pieces::default());
    scanner.markup(&mut reader)?;
    while scanner.is_in_root() {
        pieces.read(scanner, &mut reader)?;
        scanner.step(&mut reader)?;
    }
    reader.finish();
    drop_placeholders(builder, first_case);
    Ok(())
}
