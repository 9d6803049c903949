//! Every format that is recognised.

use std::path::Path;

use super::format::Format;
use super::junit;

/// The first row that claims a report stands.
pub const FORMATS: &[Format] = &[
    Format::refused("Check", |at| at.root == b"testsuites" && at.holds("check.sourceforge.net")),
    junit::FORMAT,
    Format::refused("TRX or CppUnit", |at| at.root == b"TestRun"),
    Format::refused("NUnit", |at| matches!(at.root, b"test-run" | b"test-results")),
    Format::refused("xUnit.net", |at| {
        matches!(at.root, b"assemblies" | b"assembly") && !at.holds("xmlns")
    }),
    Format::refused("TestNG", |at| at.root == b"testng-results"),
    Format::refused("Boost.Test", |at| matches!(at.root, b"TestLog" | b"TestResult")),
    Format::refused("Catch2", |at| matches!(at.root, b"Catch" | b"Catch2TestRun")),
    Format::refused("doctest", |at| at.root == b"doctest"),
    Format::refused("Qt Test", |at| at.root == b"TestCase"),
    Format::refused("CUnit", |at| at.root == b"CUNIT_TEST_RUN_REPORT"),
    Format::refused("UnitTest++", |at| at.root == b"unittest-results"),
    Format::refused("GLib gtester", |at| at.root == b"gtester"),
    Format::refused("Robot Framework", |at| at.root == b"robot"),
    Format::refused("Allure", |at| at.root == b"test-suite"),
];

fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.extensions).copied()
}

/// Whether a file in a directory may be a report.
pub fn has_report_extension(path: &Path) -> bool {
    path.extension().is_some_and(|end| extensions().any(|known| end.eq_ignore_ascii_case(known)))
}

/// What to say of a directory without any such file.
pub fn describe_empty_directory() -> String {
    let patterns: Vec<_> = extensions().map(|extension| format!("*.{extension}")).collect();
    format!("the directory holds no {} file", patterns.join(" or "))
}
