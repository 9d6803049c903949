//! The projects inside a checkout, which a trace's paths may start from.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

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

/// The checkout, and its folders up to three levels down.
pub fn modules(checkout: &Path) -> impl Iterator<Item = PathBuf> {
    let is_module = |entry: &walkdir::DirEntry| {
        let is_built = ["target", "build", "node_modules", "src"]
            .iter()
            .any(|name| entry.file_name() == *name);
        entry.depth() == 0 || entry.file_type().is_dir() && !entry.is_hidden() && !is_built
    };
    let modules =
        WalkDir::new(checkout).max_depth(3).sort_by_file_name().into_iter().filter_entry(is_module);
    modules.flatten().take(MOST_MODULES).map(walkdir::DirEntry::into_path)
}
