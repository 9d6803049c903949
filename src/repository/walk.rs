//! The checkout's own files and folders, without what is hidden, ignored or a library.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::runners::is_source_file;

const IGNORE_FILE: &str = ".gitignore";
/// These may be committed, and a copy of the checkout may lack its `.gitignore`.
const LIBRARIES: [&str; 3] = ["node_modules", "vendor", "site-packages"];

/// The checkout itself, and in order of name what `is_wanted` below it. No link is followed.
///
/// Only the `.gitignore` files inside the checkout count, whether or not it has a `.git`. The crate's
/// own git filters would also read those above it, which may lie outside the server's root, and the
/// user's, which differ from one machine to the next.
pub fn walk(
    checkout: &Path,
    deepest: Option<usize>,
    is_wanted: fn(&DirEntry) -> bool,
) -> impl Iterator<Item = DirEntry> + use<> {
    let mut builder = WalkBuilder::new(checkout);
    builder.standard_filters(false).max_depth(deepest).sort_by_file_name(Ord::cmp);
    if !has_irregular_ignore_file(checkout) {
        builder.add_custom_ignore_filename(IGNORE_FILE);
    }
    builder.filter_entry(move |entry| {
        // The crate's own filter for hidden names would give way to a rule such as `!.tox`.
        let name = entry.file_name().to_string_lossy();
        let may_enter = || !LIBRARIES.contains(&&*name) && !has_irregular_ignore_file(entry.path());
        !name.starts_with('.') && is_wanted(entry) && (!is_folder(entry) || may_enter())
    });
    builder.build().flatten()
}

pub fn source_files(checkout: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = walk(checkout, None, |_| true)
        .filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
    files.map(DirEntry::into_path).filter(|file| is_source_file(&file.to_string_lossy()))
}

pub fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// The crate would follow a link out of the server's root, or wait for ever on a pipe.
fn has_irregular_ignore_file(folder: &Path) -> bool {
    folder.join(IGNORE_FILE).symlink_metadata().is_ok_and(|file| !file.is_file())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn checkout_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let above = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = above.path().join("shop").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        above
    }

    fn files(above: &Path) -> Vec<String> {
        let files = walk(&above.join("shop"), None, |_| true).filter(|entry| !is_folder(entry));
        files.map(|file| file.file_name().to_string_lossy().into()).collect()
    }

    #[test]
    fn only_the_checkouts_own_rules_count_with_or_without_git() {
        let above = checkout_with(&[
            ("../.gitignore", "*.py"),
            (".gitignore", "/out\n!.cache"),
            ("api/.gitignore", "made.py"),
            ("api/made.py", ""),
            ("api/out/a.py", ""),
            ("build/gems/b.py", ""),
            ("out/built.py", ""),
            (".cache/hidden.py", ""),
            ("vendor/library.go", ""),
            ("web/node_modules/library.js", ""),
            ("venv/lib/python3/site-packages/library.py", ""),
        ]);
        assert_eq!(files(above.path()), ["a.py", "b.py"]);
        fs::create_dir_all(above.path().join("shop/.git/info")).unwrap();
        fs::write(above.path().join("shop/.git/info/exclude"), "*.py").unwrap();
        assert_eq!(files(above.path()), ["a.py", "b.py"]);
    }

    #[cfg(unix)]
    #[test]
    fn no_link_is_followed_even_to_ignore_rules() {
        let above = checkout_with(&[
            ("../rules", "*.py"),
            ("a.py", ""),
            ("api/b.py", ""),
            ("web/c.js", ""),
        ]);
        for (link, target) in
            [(".gitignore", "../rules"), ("web/.gitignore", "../../rules"), ("up", "..")]
        {
            std::os::unix::fs::symlink(target, above.path().join("shop").join(link)).unwrap();
        }
        assert_eq!(files(above.path()), ["a.py", "b.py", "up"]);
    }
}
