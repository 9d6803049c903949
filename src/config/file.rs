//! A config file that is about to be replaced, whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// How the name of a new config begins until it is whole. No file of the user's is called so.
const UNFINISHED: &str = ".mcp-qa-unfinished-edit-";

pub struct ConfigFile {
    pub is_new: bool,
    pub text: String,
    path: PathBuf,
    has_mark: bool,
    /// On its folder, so that two edits at once do not lose one. Not every system can lock a folder.
    _lock: Option<File>,
}

impl ConfigFile {
    /// `path` must be absolute and free of links, or the link would be replaced and not its file.
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let lock = File::open(folder(&path)).ok().filter(|folder| folder.lock().is_ok());
        remove_unfinished(folder(&path));
        let text = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            Ok(file) if !file.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Ok(file) if file.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => fs::read_to_string(&path)?,
        };
        let unmarked = text.strip_prefix(BYTE_ORDER_MARK);
        Ok(Self {
            is_new: !path.exists(),
            has_mark: unmarked.is_some(),
            text: unmarked.unwrap_or(&text).to_owned(),
            path,
            _lock: lock,
        })
    }

    pub fn replace(self, text: &str) -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        // A temporary file is private, and a config is for the whole team.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut new = builder.prefix(UNFINISHED).tempfile_in(folder(&self.path))?;
        write!(new, "{}{text}", if self.has_mark { BYTE_ORDER_MARK } else { "" })?;
        if let Ok(old) = fs::metadata(&self.path) {
            // As root in a container, we must not take the file from its owner. Nobody else may give it away.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
            }
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Removes what killed edits left. Where there is no lock, this may make a running edit fail, which
/// then changes nothing.
fn remove_unfinished(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
