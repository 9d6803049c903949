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
    // This is asked of every file in a folder, and `Path::extension` would first parse the whole path.
    let name = path.as_os_str().as_encoded_bytes();
    let name = without_extension(name, "gz").unwrap_or(name);
    let known = extensions().find(|known| without_extension(name, known).is_some());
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

/// A file that is called only `.xml` has no extension.
fn without_extension<'a>(path: &'a [u8], extension: &str) -> Option<&'a [u8]> {
    let (start, end) = path.split_at(path.len().checked_sub(extension.len())?);
    let stem =
        start.strip_suffix(b".").filter(|_| end.eq_ignore_ascii_case(extension.as_bytes()))?;
    stem.last().is_some_and(|last| !std::path::is_separator(char::from(*last))).then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::format::Read;

    #[test]
    fn each_list_of_formats_in_prose_is_complete() {
        let lists = [
            include_str!("error.rs"),
            include_str!("../mcp/tools.rs"),
            include_str!("../cli/args/mod.rs"),
            include_str!("../../README.md"),
        ];
        for format in FORMATS.iter().filter(|format| !matches!(format.read, Read::Refused)) {
            assert!(lists.iter().all(|list| list.contains(format.name)), "{}", format.name);
        }
    }
}
