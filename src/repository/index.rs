//! The checkout's source files by name, for tests whose reports give only a part of a path.

use std::path::Path;

use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

use crate::runners::is_source_file;

/// How many files and folders are looked at. The working directory may be a whole disk.
const MOST_ENTRIES: usize = 200_000;
const DEPENDENCIES: [&str; 5] = ["node_modules", "vendor", "venv", "site-packages", "__pycache__"];
/// A Java package may have one of these names, so they are entered below a `src`.
const BUILT: [&str; 4] = ["target", "build", "dist", "obj"];

#[derive(Default)]
pub struct Index {
    /// Paths from the checkout, by the file's name up to its first dot.
    by_stem: HashMap<String, Vec<String>>,
    /// The `go.mod` and `Cargo.toml` files.
    pub manifests: Vec<String>,
}

impl Index {
    pub fn of(checkout: &Path) -> Self {
        let is_own = |entry: &DirEntry| {
            let is_named = |names: &[&str]| names.iter().any(|name| entry.file_name() == *name);
            let is_in_source =
                || entry.path().iter().rev().take(entry.depth()).any(|up| up == "src");
            entry.depth() == 0
                || !entry.is_hidden()
                    && !is_named(&DEPENDENCIES)
                    && (!is_named(&BUILT) || is_in_source())
        };
        let entries = WalkDir::new(checkout).sort_by_file_name().into_iter().filter_entry(is_own);
        let mut index = Self::default();
        for entry in
            entries.flatten().take(MOST_ENTRIES).filter(|entry| entry.file_type().is_file())
        {
            let path = entry.path().strip_prefix(checkout).ok().and_then(Path::to_str);
            let Some(path) = path.map(|path| path.replace('\\', "/")) else { continue };
            if ["go.mod", "Cargo.toml"].iter().any(|name| entry.file_name() == *name) {
                index.manifests.push(path);
            } else if is_source_file(&path) {
                index.by_stem.entry(stem(&path).to_owned()).or_default().push(path);
            }
        }
        index
    }

    /// The files that have the name of the one at `path`, up to its first dot.
    pub fn namesakes(&self, path: &str) -> impl Iterator<Item = &str> + Clone + use<'_> {
        self.by_stem.get(stem(path)).into_iter().flatten().map(String::as_str)
    }
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
}
