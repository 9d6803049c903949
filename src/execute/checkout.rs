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
                && !self.relative(path).iter().any(|name| is_by_product(&name.to_string_lossy()))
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
        let is_suspect = |file: &DirEntry| {
            let name = file.file_name().to_string_lossy();
            name.rsplit(|letter| !is_of_name(letter)).next().is_some_and(|end| named.contains(end))
                || is_expected_output(&self.relative(file.path()).to_string_lossy())
        };
        let is_new = |file: &DirEntry| {
            let made = file.metadata().ok().and_then(|it| it.created().or(it.modified()).ok());
            made.is_some_and(|made| made > self.since)
        };
        let may_enter = |entry: &DirEntry| {
            let is_library = LIBRARIES.iter().any(|name| entry.file_name() == *name);
            !is_library && counts(entry.path())
        };
        let entries = WalkDir::new(&self.directory).sort_by_file_name().into_iter();
        let mut entries = entries.filter_entry(may_enter).flatten();
        let file = entries.find(|it| !it.file_type().is_dir() && is_suspect(it) && is_new(it))?;
        Some(file.into_path())
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        let mut above = self.directory.ancestors();
        above.find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(path)
    }
}

fn edits(directory: &Path) -> Result<Edits, String> {
    let Some(root) = directory.ancestors().find(|folder| folder.join(".git").exists()) else {
        return Ok(Edits::new());
    };
    // In a container the checkout is often another user's. Its tests are about to run anyway.
    let trusted = format!("safe.directory={}", directory.display());
    let status = ["status", "--porcelain", "-z", "--untracked-files=no", "--no-renames"];
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "-c", &trusted])
        .args(status)
        .arg("--ignore-submodules=untracked");
    let output = git.current_dir(directory).stdin(Stdio::null()).output();
    let output = output.map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("").into());
    }
    let entries = String::from_utf8_lossy(&output.stdout);
    let files = entries.split('\0').filter_map(|entry| Some(root.join(entry.get(3..)?)));
    Ok(files.map(|file| (file.clone(), digest(&file))).collect())
}

fn digest(file: &Path) -> Option<u128> {
    let mut hasher = Xxh3::new();
    // Opening a pipe would wait for ever.
    file.is_file().then_some(())?;
    std::io::copy(&mut fs::File::open(file).ok()?, &mut hasher).ok()?;
    Some(hasher.digest128())
}

/// Whether a file or a folder of this name is a log, a cache or coverage data.
fn is_by_product(name: &str) -> bool {
    name.ends_with(".log")
        || name.starts_with(['.', '_']) && name.contains("cache")
        || name == ".coverage"
        || [".coverage.", ".nyc_output", ".hypothesis"].iter().any(|start| name.starts_with(start))
}

fn is_expected_output(path: &str) -> bool {
    // Maven's versions end in -SNAPSHOT.
    let path = path.replace("-SNAPSHOT", "").to_lowercase();
    EXPECTED_OUTPUT.iter().any(|word| path.contains(word))
        && !path.split(['/', '\\']).any(|folder| BUILD_FOLDERS.contains(&folder))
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
