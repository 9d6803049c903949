//! The user's own reports and coverage files, put back as the first attempt wrote them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Each file, and its copy.
#[derive(Default)]
pub struct Kept(Vec<(PathBuf, PathBuf)>);

impl Kept {
    /// Copies the files at and below `paths` into `folder`.
    pub fn copy(paths: &[PathBuf], directory: &Path, folder: &Path) -> io::Result<Self> {
        // A runner that writes into the project's root has not made all of it a report.
        let paths = paths
            .iter()
            .map(|path| directory.join(path))
            .filter(|path| !directory.starts_with(path));
        let entries =
            paths.flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
        let mut files: Vec<_> = entries.map(walkdir::DirEntry::into_path).collect();
        files.sort_unstable();
        files.dedup();
        fs::create_dir_all(folder)?;
        let copy = |(number, file): (usize, PathBuf)| {
            let copy = folder.join(number.to_string());
            fs::copy(&file, &copy).map(|_| (file, copy))
        };
        files.into_iter().enumerate().map(copy).collect::<Result<_, _>>().map(Self)
    }

    /// What lies in `folder` is not to be put back.
    pub fn except(mut self, folder: Option<&Path>) -> Self {
        self.0.retain(|(file, _)| folder.is_none_or(|folder| !file.starts_with(folder)));
        self
    }

    pub fn restore(&self) -> io::Result<()> {
        self.0.iter().try_for_each(|(file, copy)| copy_file(copy, file))
    }
}

/// Makes the folder too.
pub fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::copy(from, to).map(drop)
}
