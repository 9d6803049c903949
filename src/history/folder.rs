//! The history folder: one immutable file for each recording.
//!
//! A file's name is a hash of what it records, so folders merge by copying, parallel writers need
//! no lock, and the same recording is only ever there once.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::format::{self, Error};
use crate::input::Workspace;
use crate::input::history_names::{GITIGNORE, PARTIAL, RECORDING_SUFFIX};
use crate::model::{Ids, Run, RunInfo};

/// No writer takes this long, so an older partial file was left by one that was killed.
const ABANDONED_AFTER: SignedDuration = SignedDuration::from_hours(1);

/// Makes a history folder that git ignores. One that is there is the user's, who may commit it.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    // Without a last `.`, which `create_dir` would look for inside the folder.
    let folder: PathBuf = folder.components().collect();
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Only this tells whether it is new: `new/..` does not exist before, and is the user's.
    match fs::create_dir(&folder) {
        Ok(()) => fs::write(folder.join(GITIGNORE), "*\n"),
        Err(_) if folder.is_dir() => Ok(()),
        Err(error) => Err(error),
    }
}

/// A history folder that is there, and that no build has been recorded in yet, is no mistake.
pub fn is_new_folder(paths: &[PathBuf], workspace: &Workspace) -> bool {
    let [path] = paths else { return false };
    let entries = workspace.resolve(path).ok().and_then(|folder| folder.read_dir().ok());
    // Git keeps no empty folder, so a new one often holds a file such as `.gitkeep`.
    let is_placeholder = |file: &Path| {
        let is_hidden =
            file.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        is_hidden && file.extension().is_none() && file.is_file()
    };
    entries.is_some_and(|mut entries| {
        entries.all(|entry| entry.is_ok_and(|entry| is_placeholder(&entry.path())))
    })
}

/// Where the recording with this key lies in `folder`.
pub fn path(folder: &Path, key: u128) -> PathBuf {
    folder.join(format!("{key:032x}{RECORDING_SUFFIX}"))
}

/// Writes `run` under `info`. If the folder already holds it, returns what is there instead.
///
/// The file gets its name only once it is whole and on the disk.
pub fn write(
    path: &Path,
    info: &RunInfo,
    (run, ids): (&Run, &Ids),
    with_traces: bool,
) -> Result<Option<(Run, Ids)>, Error> {
    match fs::File::open(path).map(|mut file| format::read(&mut file)) {
        Ok(Ok(held)) => return Ok(Some(held)),
        Ok(Err(newer @ Error::Newer(_))) => return Err(newer),
        _ => {}
    }
    let bytes = format::encode(info, (run, ids), with_traces)?;
    let folder = path.parent().unwrap_or(Path::new("."));
    create_folder(folder)?;
    let mut partial = tempfile::Builder::new();
    partial.prefix(PARTIAL);
    // A temporary file is private, but a cache may be saved by another user.
    #[cfg(unix)]
    partial.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = partial.tempfile_in(folder)?;
    file.as_file_mut().write_all(&bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(None)
}

/// Removes what killed writers left in `folder`. One that stays does no harm, so this cannot fail.
pub fn remove_abandoned(folder: &Path, now: Timestamp) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age =
            || Some(now.duration_since(entry.metadata().ok()?.modified().ok()?.try_into().ok()?));
        if entry.file_name().as_encoded_bytes().starts_with(PARTIAL.as_bytes())
            && age() > Some(ABANDONED_AFTER)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Removes a recording. Another writer may have been first.
pub fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}
