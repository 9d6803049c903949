//! What git says is checked out.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::formats::{ByContent, ByName, judge_by_content, judge_by_name};
use crate::input::history_names::RECORDING_SUFFIX;

/// Nothing is known outside a repository, or if git is missing or refuses.
#[derive(Debug, Default)]
pub struct Head {
    /// Only if the code is that commit's. Otherwise an edit that breaks a test would prove it flaky.
    pub commit: Option<String>,
    pub branch: Option<String>,
}

impl Head {
    /// An untracked file is a change, unless it is a report or `is_by_product` of running tests.
    pub fn of(directory: &Path, is_by_product: impl Fn(&Path) -> bool) -> Self {
        // The repository knows nothing of the edits in a folder that it ignores.
        let is_ignored = || git(directory, &["check-ignore", "--quiet", "."]).is_some();
        let status = status(directory).filter(|_| !is_ignored()).unwrap_or_default();
        let header = |name: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(name));
            value.filter(|value| !["(initial)", "(detached)"].contains(value)).map(str::to_owned)
        };
        // A path that git has quoted names no file, and so counts.
        let is_change = |line: &str| match line.strip_prefix("? ").map(Path::new) {
            _ if line.starts_with('#') || line.ends_with(RECORDING_SUFFIX) => false,
            Some(untracked) => !is_by_product(untracked) && !is_report(&directory.join(untracked)),
            None => true,
        };
        Self {
            commit: header("# branch.oid ").filter(|_| !status.lines().any(is_change)),
            branch: header("# branch.head "),
        }
    }
}

/// It spells out each setting by which a user's config could hide a change.
fn status(directory: &Path) -> Option<String> {
    let settings = ["-c", "status.relativePaths=true", "-c", "core.quotePath=false"];
    let command = ["--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-renames"];
    let flags = ["--no-ahead-behind", "--untracked-files=all", "--ignore-submodules=none"];
    git(directory, &[&settings[..], &command, &flags].concat())
}

fn git(directory: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(directory)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Goes by its start, since a folder may hold thousands of old reports.
fn is_report(path: &Path) -> bool {
    let judge = || {
        let mut file = BufReader::new(File::open(path).ok()?);
        // A search would end at XML's declaration, so it starts at the root.
        let start = file.fill_buf().ok()?;
        let is_xml = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).starts_with(b"<");
        let root = start.windows(2).position(|at| at[0] == b'<' && at[1].is_ascii_alphabetic());
        file.consume(root.filter(|_| is_xml).unwrap_or(0));
        Some(judge_by_content(&mut file))
    };
    judge_by_name(path) != ByName::Other && path.is_file() && judge() == Some(ByContent::Report)
}
