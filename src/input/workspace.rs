//! Where paths start from, and what may be read.

use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::Error;

/// No config or source file is larger.
const LARGEST_TEXT: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Workspace {
    /// Relative paths start here. Absolute.
    pub dir: PathBuf,
    /// The checkout, which the locations of failures are relative to. Absolute.
    pub checkout: PathBuf,
    /// Nothing outside it is read. Canonical.
    pub root: Option<PathBuf>,
    /// Whether standard input and pipes may be read.
    pub streams: bool,
}

/// Whether a stream was handed to this process, as by `<(command)`. A named pipe, unlike it, may
/// never get a writer.
pub(super) fn is_inherited(given: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/null", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|start| given.starts_with(start))
}

impl Workspace {
    pub fn at(dir: PathBuf) -> Self {
        Self { checkout: dir.clone(), dir, root: None, streams: true }
    }

    /// The canonical path of `given`, if it is allowed. A path that does not exist is judged by
    /// the part that does, so that a refusal says nothing about what lies outside the root.
    pub fn resolve(&self, given: &Path) -> Result<PathBuf, Error> {
        let path = self.dir.join(given);
        let known = path.ancestors().find_map(|start| Some((start, start.canonicalize().ok()?)));
        let (start, mut real) = known.unwrap_or((Path::new(""), PathBuf::new()));
        for component in path.strip_prefix(start).unwrap_or(&path).components() {
            if component == Component::ParentDir {
                real.pop();
            } else {
                real.push(component);
            }
        }
        match &self.root {
            Some(root) if !real.starts_with(root) => Err(Error::OutsideRoot {
                path: given.display().to_string(),
                root: root.display().to_string(),
            }),
            _ => Ok(real),
        }
    }

    /// The text of a config or source file.
    pub fn read_text(&self, given: &Path) -> Result<String, Error> {
        self.resolve(given)?;
        let (path, shown) = (self.dir.join(given), given.display().to_string());
        match fs::metadata(&path) {
            Err(_) => return Err(self.no_match(given, "no such file")),
            Ok(file) if !file.is_file() && !self.streams => {
                return Err(Error::NotAFile { path: shown });
            }
            Ok(file) if !file.is_file() && !is_inherited(given) => {
                return Err(Error::Unreadable { path: shown, why: "it is not a regular file" });
            }
            Ok(_) => {}
        }
        let mut bytes = Vec::new();
        let read = fs::File::open(path)
            .and_then(|file| file.take(LARGEST_TEXT + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Error::Io { path: shown.clone(), error })? as u64 > LARGEST_TEXT {
            return Err(Error::Unreadable {
                path: shown,
                why: "it is larger than 16 MiB, which is the limit",
            });
        }
        Ok(match encoding_rs::Encoding::for_bom(&bytes) {
            Some((encoding, _)) => encoding.decode(&bytes).0.into_owned(),
            None => String::from_utf8_lossy(&bytes).into_owned(),
        })
    }

    pub(super) fn no_match(&self, given: &Path, why: &str) -> Error {
        Error::NoMatch {
            path: given.display().to_string(),
            why: why.to_owned(),
            dir: self.dir.display().to_string(),
        }
    }
}
