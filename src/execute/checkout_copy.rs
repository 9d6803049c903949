//! A copy of the checkout without what its tests have left there.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{fs, io};

use foldhash::HashSet;
use walkdir::WalkDir;

use super::checkout::tracked_files;
use crate::runners::is_source_file;

const LARGEST: u64 = 500 << 20;
/// Code that is built, and that a test cannot do without.
const LIBRARY_EXTENSIONS: [&str; 5] = ["so", "dylib", "dll", "node", "pyd"];

/// Where git knows the checkout, this has what git tracks, as it was before the tests changed it, and all other code. Elsewhere it has each file that
/// was there `since` the first attempt. Folders of libraries and caches are only linked.
pub fn copy_checkout(from: &Path, to: &Path, since: SystemTime) -> io::Result<()> {
    let tracked: Option<HashSet<PathBuf>> = tracked_files(from).map(HashSet::from_iter);
    let is_code = |path: &Path| {
        is_source_file(&path.to_string_lossy())
            || path.extension().is_some_and(|end| LIBRARY_EXTENSIONS.iter().any(|it| end == *it))
    };
    let (mut entries, mut bytes) = (WalkDir::new(from).min_depth(1).into_iter(), 0);
    fs::create_dir_all(to)?;
    while let Some(entry) = entries.next() {
        let entry = entry?;
        let (path, facts) = (entry.path(), entry.metadata()?);
        let target = to.join(path.strip_prefix(from).unwrap_or(path));
        let is_old = facts.created().or(facts.modified())? <= since;
        let is_wanted = tracked
            .as_ref()
            .map_or(is_old, |files| files.contains(path) || is_old && is_code(path));
        // The temporary folder may lie in the checkout.
        let is_linked = facts.is_symlink()
            || facts.is_dir() && (holds_no_own_code(path) || to.starts_with(path));
        if is_linked || facts.is_file() && is_wanted {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            bytes +=
                if is_linked { link(path, &target).map(|()| 0)? } else { fs::copy(path, &target)? };
        }
        if is_linked && facts.is_dir() {
            entries.skip_current_dir();
        }
        if bytes > LARGEST {
            return Err(io::Error::other("it is larger than 500 MiB"));
        }
    }
    let is_changed = |file: &&PathBuf| {
        file.metadata().and_then(|it| it.modified()).ok().is_none_or(|time| time > since)
    };
    for file in tracked.iter().flatten().filter(is_changed).flat_map(|file| file.strip_prefix(from))
    {
        if let Some(content) = staged(from, file) {
            to.join(file).parent().map_or(Ok(()), fs::create_dir_all)?;
            // What lies behind a link is not the copy's.
            let is_inside = to
                .join(file)
                .parent()
                .and_then(|it| it.canonicalize().ok())
                .is_some_and(|it| it.starts_with(to));
            if is_inside && !to.join(file).is_symlink() {
                fs::write(to.join(file), content)?;
            }
        }
    }
    Ok(())
}

/// A file as git has it.
fn staged(folder: &Path, file: &Path) -> Option<Vec<u8>> {
    let output = Command::new("git")
        .arg("show")
        .arg(Path::new(":./").join(file))
        .current_dir(folder)
        .output()
        .ok()?;
    output.status.success().then_some(output.stdout)
}

fn holds_no_own_code(folder: &Path) -> bool {
    [".git", "node_modules", "vendor", ".tox", ".nox"].iter().any(|name| folder.ends_with(name))
        || ["pyvenv.cfg", "CACHEDIR.TAG"].iter().any(|sign| folder.join(sign).exists())
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::read_link(original).unwrap_or(original.to_owned()), link)
}

#[cfg(not(unix))]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(original, link)
}
