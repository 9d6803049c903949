//! Which of many folders hold a file at some relative path.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

/// How many entries of each folder itself are looked at. The working directory may be a whole disk.
const MOST_AT_THE_TOP: usize = 5000;

/// [`Folders`] for several threads. The first thread that needs them finds them.
#[derive(Clone, Default)]
pub struct SharedFolders(Arc<Mutex<Option<Folders>>>);

impl SharedFolders {
    pub fn holding(&self, path: &Path, find: impl FnOnce() -> Vec<PathBuf>) -> Vec<PathBuf> {
        let mut folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        folders.get_or_insert_with(|| Folders::new(find())).holding(path)
    }
}

/// Asking the system about each path in each folder would take minutes in a large project. So each
/// subfolder that a path leads through is listed once, and only in the folders that have it.
struct Folders {
    folders: Vec<PathBuf>,
    /// For a relative path: each name below it, and the indexes of the folders that have that name.
    listings: HashMap<PathBuf, HashMap<OsString, Vec<usize>>>,
}

impl Folders {
    fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, listings: HashMap::default() }
    }

    /// The folders in which `path` may be a file. Letter case counts.
    fn holding(&mut self, path: &Path) -> Vec<PathBuf> {
        let (mut above, mut holders) = (PathBuf::new(), Vec::new());
        // No listing has `..`, so what follows it is left to the caller.
        for name in path.iter().take_while(|name| *name != "..") {
            if !self.listings.contains_key(&above) {
                self.listings.insert(above.clone(), self.list(&above, &holders));
            }
            let Some(found) = self.listings[&above].get(name) else { return Vec::new() };
            holders.clone_from(found);
            above.push(name);
        }
        holders.into_iter().map(|holder| self.folders[holder].clone()).collect()
    }

    /// `holders` are the folders that have `path`, unless it is empty.
    fn list(&self, path: &Path, holders: &[usize]) -> HashMap<OsString, Vec<usize>> {
        let (holders, most) = match path.as_os_str().is_empty() {
            true => (Vec::from_iter(0..self.folders.len()), MOST_AT_THE_TOP),
            false => (holders.to_vec(), usize::MAX),
        };
        let mut listing: HashMap<_, Vec<_>> = HashMap::default();
        for holder in holders {
            let entries = self.folders[holder].join(path).read_dir().into_iter().flatten();
            for entry in entries.flatten().take(most) {
                listing.entry(entry.file_name()).or_default().push(holder);
            }
        }
        listing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folders_with_the_whole_path_hold_it() {
        let checkout = tempfile::TempDir::new().unwrap();
        for path in ["a/com/x/A", "b/com/x/A", "b/com/y/B", "c/org/A"] {
            std::fs::create_dir_all(checkout.path().join(path)).unwrap();
        }
        let mut folders =
            Folders::new(["a", "b", "c"].map(|name| checkout.path().join(name)).into());
        for (path, wanted) in [
            ("com/x/A", "ab"),
            ("com/y/B", "b"),
            ("com/y/A", ""),
            ("A", ""),
            ("", ""),
            ("com/y/../x/A", "b"),
        ] {
            let holders = folders.holding(path.as_ref());
            let names = holders.iter().filter_map(|holder| holder.file_name()?.to_str());
            assert_eq!(names.collect::<String>(), wanted, "{path}");
        }
    }
}
