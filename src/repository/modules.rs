//! The projects inside a checkout, which a trace's paths may start from.

use std::path::{Path, PathBuf};

use ignore::DirEntry;

use super::walk::{is_folder, walk};

const JVM_LANGUAGES: [&str; 4] = ["java", "kotlin", "scala", "groovy"];
/// How many folders of the checkout are looked at.
const MOST_MODULES: usize = 5000;

/// The folders such as `api/src/test/java`.
pub fn source_roots(checkout: &Path) -> Vec<PathBuf> {
    let sets =
        modules(checkout).flat_map(|module| module.join("src").read_dir()).flatten().flatten();
    let roots = sets.flat_map(|set| JVM_LANGUAGES.map(|language| set.path().join(language)));
    roots.filter(|root| root.is_dir()).collect()
}

/// The checkout, and its folders up to three levels down. A `src` is a part of its module.
pub fn modules(checkout: &Path) -> impl Iterator<Item = PathBuf> {
    let is_module = |entry: &DirEntry| is_folder(entry) && entry.file_name() != "src";
    walk(checkout, Some(3), is_module).take(MOST_MODULES).map(DirEntry::into_path)
}
