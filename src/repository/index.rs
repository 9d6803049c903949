//! The checkout's source files by name, for tests whose reports give only a part of a path.

use std::path::Path;

use foldhash::HashMap;

use super::walk::walk;
use crate::runners::is_source_file;

/// How many files and folders are looked at. The working directory may be a whole disk.
const MOST_ENTRIES: usize = 200_000;

#[derive(Default)]
pub struct Index {
    /// Paths from the checkout, by the file's name up to its first dot.
    by_stem: HashMap<String, Vec<String>>,
    /// The `go.mod` and `Cargo.toml` files.
    pub manifests: Vec<String>,
}

impl Index {
    pub fn of(checkout: &Path) -> Self {
        let entries = walk(checkout, None, |_| true).take(MOST_ENTRIES);
        let mut index = Self::default();
        for entry in entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())) {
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
    pub fn files_named_like(&self, path: &str) -> impl Iterator<Item = &str> + Clone + use<'_> {
        self.by_stem.get(stem(path)).into_iter().flatten().map(String::as_str)
    }
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
}
