//! Whether the tests have changed the code that they test. `docs/reruns.md` gives the rules.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3;

/// A file's time may lag behind the clock by this much.
const CLOCK_STEP: Duration = Duration::from_millis(10);
/// A path that holds one of these is taken for a test's expected output.
const EXPECTED_OUTPUT: [&str; 4] = ["snap", "golden", "approved", "cassette"];
/// A log with one of these in its path is what a test reads or expects.
const SAMPLES: [&str; 3] = ["testdata", "fixture", "expected"];
const LIBRARIES: [&str; 3] = [".git", "node_modules", "site-packages"];
/// What is built there is named after the sources, as `snapshot.js` is, but is no expected output.
const BUILD_FOLDERS: [&str; 5] = ["target", "build", "dist", "coverage", "htmlcov"];

/// A hash of each tracked file that differs from the last commit, or `None` if it cannot be read.
type Edits = BTreeMap<PathBuf, Option<u128>>;

/// The working directory as it was before the first attempt.
pub struct Checkout {
    directory: PathBuf,
    since: SystemTime,
    /// An error says why git could not tell.
    pub edits: Result<Edits, String>,
}

impl Checkout {
    pub fn note(directory: &Path) -> Self {
        let (since, edits) = (SystemTime::now(), edits(directory));
        std::thread::sleep(CLOCK_STEP.saturating_sub(since.elapsed().unwrap_or_default()));
        Self { directory: directory.to_owned(), since, edits }
    }

    /// A file that has been changed or made since, and that may have mended the `failures`. What lies at
    /// or below one of the runner's `outputs` does not count.
    pub fn changed_file(&self, failures: &[&str], outputs: &[PathBuf]) -> Option<PathBuf> {
        let outputs = outputs.iter().map(|path| self.directory.join(path));
        // A runner that writes into the project's root has not made all of it a report.
        let outputs = Vec::from_iter(outputs.filter(|path| !self.directory.starts_with(path)));
        let counts = |path: &Path| {
            !outputs.iter().any(|output| path.starts_with(output))
                && !is_by_product(self.relative(path), path.is_dir())
        };
        let file = self.edited_file(counts).or_else(|| self.created_file(failures, counts))?;
        Some(self.relative(&file).to_owned())
    }

    fn edited_file(&self, counts: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let before = self.edits.as_ref().ok()?;
        // If git has only now stopped working, the tests have done something to the repository.
        let Ok(now) = edits(&self.directory) else { return Some(".git".into()) };
        let mut files = before.keys().chain(now.keys());
        files.find(|file| before.get(*file) != now.get(*file) && counts(file)).cloned()
    }

    fn created_file(&self, failures: &[&str], counts: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let named: HashSet<&str> = failures.iter().flat_map(|text| file_names(text)).collect();
        let is_named = |file: &Path| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.rsplit(|letter| !is_of_name(letter)).next().is_some_and(|end| named.contains(end))
        };
        let is_new = |file: &Path| {
            let made = file.metadata().ok().and_then(|it| it.created().or(it.modified()).ok());
            made.is_some_and(|made| made > self.since)
        };
        let is_in_library = |path: &Path| {
            self.relative(path).iter().any(|name| LIBRARIES.iter().any(|it| name == *it))
        };
        let may_enter = |entry: &DirEntry| !is_in_library(entry.path()) && counts(entry.path());
        let entries = WalkDir::new(&self.directory).sort_by_file_name().into_iter();
        let entries =
            entries.filter_entry(may_enter).flatten().filter(|it| !it.file_type().is_dir());
        let below = entries.map(DirEntry::into_path).map(|file| {
            let is_built =
                self.relative(&file).iter().any(|name| BUILD_FOLDERS.iter().any(|it| name == *it));
            (file, is_built)
        });
        // What git would add is not built, and may lie anywhere in the repository.
        let untracked =
            git_files(&self.directory, &["ls-files", "--others", "--exclude-standard"], 0);
        let untracked =
            untracked.into_iter().flatten().filter(|file| counts(file) && !is_in_library(file));
        let is_suspect = |(file, is_built): &(PathBuf, bool)| {
            (is_named(file) || !is_built && is_expected_output(self.relative(file))) && is_new(file)
        };
        Some(below.chain(untracked.map(|file| (file, false))).find(is_suspect)?.0)
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        let mut above = self.directory.ancestors();
        above.find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(path)
    }
}

/// `None` if git tracks nothing below the `directory`.
pub fn tracked_files(directory: &Path) -> Option<Vec<PathBuf>> {
    let files = git_files(directory, &["ls-files", "--recurse-submodules"], 0).ok();
    files.filter(|files| files.iter().any(|file| file.starts_with(directory)))
}

fn edits(directory: &Path) -> Result<Edits, String> {
    let status = [
        "status",
        "--porcelain",
        "--untracked-files=no",
        "--no-renames",
        "--ignore-submodules=untracked",
    ];
    let files = git_files(directory, &status, "XY ".len())?;
    Ok(files.into_iter().map(|file| (file.clone(), digest(&file))).collect())
}

/// The files of the whole repository that git lists, each after a `margin`. Outside one there are none.
fn git_files(directory: &Path, command: &[&str], margin: usize) -> Result<Vec<PathBuf>, String> {
    let Some(root) = directory.ancestors().find(|folder| folder.join(".git").exists()) else {
        return Ok(Vec::new());
    };
    // In a container the checkout is often another user's. Its tests are about to run anyway.
    let trusted = format!("safe.directory={}", root.display());
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", &trusted]).args(command).arg("-z");
    let output = git.current_dir(root).stdin(Stdio::null()).output();
    let output = output.map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("").into());
    }
    let entries = String::from_utf8_lossy(&output.stdout);
    let files = entries.split_terminator('\0').filter_map(|entry| entry.get(margin..));
    Ok(files.map(|file| root.join(file)).collect())
}

fn digest(file: &Path) -> Option<u128> {
    let mut hasher = Xxh3::new();
    // Opening a pipe would wait for ever.
    file.is_file().then_some(())?;
    std::io::copy(&mut fs::File::open(file).ok()?, &mut hasher).ok()?;
    Some(hasher.digest128())
}

/// Whether it is a log, a cache or coverage data.
pub fn is_by_product(path: &Path, is_folder: bool) -> bool {
    let names = Vec::from_iter(path.iter().map(|name| name.to_string_lossy()));
    let folders = &names[..names.len().saturating_sub(usize::from(!is_folder))];
    let is_data = |name: &str| {
        name == ".coverage"
            || name.starts_with('.') && name.ends_with("cache")
            || [".coverage.", ".nyc_output", ".hypothesis"]
                .iter()
                .any(|start| name.starts_with(start))
    };
    let is_sample = || {
        is_expected_output(path)
            || names.iter().any(|name| SAMPLES.iter().any(|it| name.contains(it)))
    };
    folders.iter().any(|name| name.starts_with(['.', '_']) && name.contains("cache"))
        || names.iter().any(|name| is_data(name))
        || path.extension().is_some_and(|end| end == "log") && !is_sample()
}

fn is_expected_output(path: &Path) -> bool {
    // Maven's versions end in -SNAPSHOT.
    let path = path.to_string_lossy().replace("-SNAPSHOT", "").to_lowercase();
    EXPECTED_OUTPUT.iter().any(|word| path.contains(word))
}

fn is_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || "._-".contains(letter)
}

/// The words of a failure's text that may name a file: those with an extension, or after a slash or a
/// quote. One that a line number follows is code that ran, so it was there before the test failed.
fn file_names(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    text.split_inclusive(|letter| !is_of_name(letter)).filter_map(move |piece| {
        let name = piece.trim_end_matches(|letter| letter == '.' || !is_of_name(letter));
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        start += piece.len();
        let line = after.strip_prefix(':').or(after.strip_prefix("\", line "));
        let is_code = line.is_some_and(|line| line.starts_with(|it: char| it.is_ascii_digit()));
        let is_file = name.contains('.') || before.ends_with(['/', '\\', '\'', '"']);
        (is_file && !is_code && !name.is_empty()).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(created: &str, failure: &str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("old.snap"), "").unwrap();
        let checkout = Checkout::note(folder.path());
        let file = folder.path().join(created);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
        let found = checkout.changed_file(&[failure], &["test-results".into(), ".".into()]);
        found.inspect(|file| assert_eq!(file, Path::new(created))).is_some()
    }

    #[test]
    fn a_new_file_counts_if_it_is_expected_output_or_the_failure_names_it() {
        for (created, failure) in [
            ("a/__snapshots__/b.txt", ""),
            ("testdata/Invoice.GOLDEN", ""),
            ("data/rates.json", "No such file: '/shop/data/rates.json'"),
            ("build/rates.json", "cannot open rates.json."),
            ("data/my rates", "open \"data/my rates\" and data/rates: not found"),
            ("pkg/seed", "open seed2 or 'seed'"),
            ("pkg/_cache.py", "cannot open pkg/_cache.py"),
            ("testdata/run.log", "cannot open testdata/run.log"),
        ] {
            assert!(changed(created, failure), "{created}");
        }
    }

    #[test]
    fn logs_caches_reports_and_built_code_do_not_count() {
        for (created, failure) in [
            ("notes.txt", "lost update in old.snap"),
            ("out", "timed out"),
            ("server.log", "see server.log"),
            ("tests/__pycache__/test_snap.pyc", ""),
            ("test-results/a/invoice-snap.png", "test-results/a/invoice-snap.png"),
            ("dist/snapshot.js", "at take (dist/snapshot.js:12:3)"),
            ("made.py", "File \"made.py\", line 3"),
            ("libs/shop-1.0-SNAPSHOT.jar", ""),
        ] {
            assert!(!changed(created, failure), "{created}");
        }
    }
}
