//! Every format that is recognised.

use std::path::Path;

use super::format::Format;
use super::{ctrf, go, junit, nunit, tap, testng, trx, xunit};

/// The first row that claims a report stands.
pub const FORMATS: &[Format] = &[
    Format::refused("Check", |at| at.root == b"testsuites" && at.holds("check.sourceforge.net")),
    junit::FORMAT,
    Format::refused("CppUnit", |at| {
        at.root == b"TestRun" && (at.holds("<FailedTests") || at.holds("<SuccessfulTests"))
    }),
    trx::FORMAT,
    nunit::FORMAT,
    xunit::FORMAT,
    testng::FORMAT,
    go::FORMAT,
    ctrf::FORMAT,
    tap::FORMAT,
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

/// Most files with these extensions are no reports.
const COMMON_EXTENSIONS: [&str; 2] = ["json", "jsonl"];

/// What its name says of a file in a directory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ByName {
    Report,
    /// Only its content can tell.
    Unsure,
    Other,
}

fn extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.extensions).copied()
}

pub fn judge_by_name(path: &Path) -> ByName {
    let end = match path.extension() {
        Some(end) if end.eq_ignore_ascii_case("gz") => {
            path.file_stem().and_then(|name| Path::new(name).extension())
        }
        end => end,
    };
    let known = end.and_then(|end| extensions().find(|known| end.eq_ignore_ascii_case(known)));
    match known {
        Some(known) if COMMON_EXTENSIONS.contains(&known) => ByName::Unsure,
        Some(_) => ByName::Report,
        None => ByName::Other,
    }
}

/// What to say of a directory without any such file.
pub fn describe_empty_directory() -> String {
    let mut patterns: Vec<_> = extensions().map(|extension| format!("*.{extension}")).collect();
    patterns.sort_unstable();
    patterns.dedup();
    format!("the directory holds no report ({})", patterns.join(", "))
}
