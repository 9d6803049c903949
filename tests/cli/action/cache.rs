//! A stand-in for `actions/cache`, with its scopes and its keys that never change.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

#[derive(Default)]
pub struct Cache {
    /// Oldest first.
    entries: Vec<Entry>,
    /// The keys that were saved a second time. GitHub keeps the first, and only warns.
    pub refused: Vec<String>,
    /// A save then does nothing, and does not fail.
    pub is_read_only: bool,
}

struct Entry {
    /// The ref of the build that saved it.
    scope: String,
    key: String,
    /// As it was spelled. GitHub makes it a part of the key.
    path: String,
    files: TempDir,
}

impl Cache {
    pub fn save(&mut self, scope: &str, key: &str, path: &str, folder: &Path) {
        assert!(key.len() <= 512 && !key.contains(','), "{key}");
        if self.is_read_only {
            return;
        } else if self
            .entries
            .iter()
            .any(|old| [&old.scope, &old.key, &old.path] == [scope, key, path])
        {
            return self.refused.push(key.into());
        }
        let files = TempDir::new().unwrap();
        copy_files(folder, files.path());
        self.entries.push(Entry { scope: scope.into(), key: key.into(), path: path.into(), files });
    }

    /// Every key is tried in one scope before any is in the next. Returns the key that matched.
    pub fn restore(&self, scopes: &[String], keys: &[&str], path: &str, folder: &Path) -> String {
        let newest = |scope: &String, key: &str| {
            let mut entries = self.entries.iter().rev();
            entries.find(|old| old.scope == *scope && old.path == path && old.key.starts_with(key))
        };
        let found = scopes.iter().find_map(|scope| keys.iter().find_map(|key| newest(scope, key)));
        found.inspect(|entry| copy_files(entry.files.path(), folder));
        found.map(|entry| entry.key.clone()).unwrap_or_default()
    }
}

pub fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in from.read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}
