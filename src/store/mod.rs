//! The history folder: one immutable, gzipped JSON file for each recording.
//!
//! A file's name is a hash of what it records, so folders merge by copying, parallel writers need
//! no lock, and the same recording is only ever there once. `docs/history.md` gives the format.

mod v1;

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::model::{Ids, Run, RunInfo};

const SUFFIX: &str = ".mcp-qa.json.gz";
const GITIGNORE: &str = ".gitignore";
const PARTIAL: &str = ".partial-";
/// No writer takes this long, so an older partial file was left by one that was killed.
const ABANDONED_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// Bounds what a small file can unpack to. It is the JSON of some twenty million tests.
const LARGEST: u64 = 1 << 30;
/// The ids of a recording may take the larger of these, spelled out. Those of usual tests take about
/// twice the size of their JSON.
const ALWAYS_ENOUGH_FOR_IDS: u64 = 128 << 20;
const IDS_PER_JSON_BYTE: u64 = 16;
/// A header fits in this many bytes, unless a name in it is very long.
const USUAL_HEADER: u64 = 2 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the recording is damaged")]
    Damaged,
    #[error("the recording has format version {0}, from a newer mcp-qa")]
    Newer(u64),
    #[error("the recording is larger than 1 GiB unpacked, which is the limit")]
    TooLarge,
    #[error(
        "the recording's test ids take over 128 MiB and 16 times its own size, which is the limit"
    )]
    IdsTooLong,
}

impl Error {
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Io(_) => "Check the folder's permissions and the free space on its disk.",
            Self::Damaged => "Delete the file.",
            Self::Newer(_) => "Upgrade mcp-qa to read it.",
            Self::IdsTooLong => {
                "Shorten the tests' classnames, and delete the file if it is there."
            }
            Self::TooLarge => "Record the run in several parts, under one --run-id.",
        }
    }
}

pub fn is_recording(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(SUFFIX.as_bytes())
}

/// Whether this is the name of a file that we put beside the recordings.
pub fn is_housekeeping(name: &OsStr) -> bool {
    name == GITIGNORE || name.as_encoded_bytes().starts_with(PARTIAL.as_bytes())
}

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

pub fn read(input: &mut (dyn Read + Send)) -> Result<(Run, Ids), Error> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u64,
    }

    let mut json = Vec::new();
    let unpacked = GzDecoder::new(input).take(LARGEST + 1).read_to_end(&mut json);
    if unpacked.map_err(|_| Error::Damaged)? as u64 > LARGEST {
        return Err(Error::TooLarge);
    }
    let json = str::from_utf8(&json).map_err(|_| Error::Damaged)?;
    let decoded = v1::parse(json).map(|recording| {
        check_ids(recording.id_bytes(), json.len()).map(|()| recording.into_run())
    });
    decoded.transpose()?.flatten().ok_or_else(|| match serde_json::from_str(json) {
        Ok(Header { format, version }) if format == v1::FORMAT && version > v1::VERSION => {
            Error::Newer(version)
        }
        _ => Error::Damaged,
    })
}

/// A classname is stored once for many tests, and is a part of each one's id. So a file of a few
/// hundred bytes could ask for gigabytes.
fn check_ids(id_bytes: u64, json_bytes: usize) -> Result<(), Error> {
    let is_too_long = id_bytes > ALWAYS_ENOUGH_FOR_IDS.max(IDS_PER_JSON_BYTE * json_bytes as u64);
    if is_too_long { Err(Error::IdsTooLong) } else { Ok(()) }
}

/// Reads what a recording says of its run, without its tests. `None` if only [`read`] can tell.
pub fn read_header(input: &mut (dyn Read + Send)) -> Option<RunInfo> {
    let mut start = Vec::new();
    GzDecoder::new(input).take(USUAL_HEADER).read_to_end(&mut start).ok()?;
    v1::decode_header(&start)
}

/// Where the recording with this key lies in `folder`.
pub fn path(folder: &Path, key: u128) -> PathBuf {
    folder.join(format!("{key:032x}{SUFFIX}"))
}

/// Writes `run` under `info`, which must have its recording's details. If the folder already
/// holds it, returns what is there instead.
///
/// The file gets its name only once it is whole and on the disk.
pub fn write(
    path: &Path,
    info: &RunInfo,
    run: &Run,
    ids: &Ids,
) -> Result<Option<(Run, Ids)>, Error> {
    match fs::File::open(path).map(|mut file| read(&mut file)) {
        Ok(Ok(held)) => return Ok(Some(held)),
        Ok(Err(newer @ Error::Newer(_))) => return Err(newer),
        _ => {}
    }
    let recording = v1::Recording::of(info, run, ids).ok_or(Error::Damaged)?;
    let json = serde_json::to_vec(&recording).map_err(|_| Error::Damaged)?;
    check_ids(recording.id_bytes(), json.len())?;
    if json.len() as u64 > LARGEST {
        return Err(Error::TooLarge);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    create_folder(folder)?;
    let mut partial = tempfile::Builder::new();
    partial.prefix(PARTIAL);
    // A temporary file is private, but a cache may be saved by another user.
    #[cfg(unix)]
    partial.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut packer = GzEncoder::new(partial.tempfile_in(folder)?, Compression::default());
    packer.write_all(&json)?;
    let file = packer.finish()?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_read_without_what_follows_it() {
        let sample = include_bytes!(
            "../../testdata/recorded/v1/d1584a3c7d5f51c9865030f514c7eac0.mcp-qa.json.gz"
        );
        let (whole, _) = read(&mut &sample[..]).unwrap();
        let mut json = String::new();
        GzDecoder::new(&sample[..]).read_to_string(&mut json).unwrap();
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(json.replace("\"groups\"", "damage").as_bytes()).unwrap();
        let damaged = packer.finish().unwrap();
        assert!(read(&mut &damaged[..]).is_err());
        assert_eq!(read_header(&mut &damaged[..]), Some(whole.info));
    }
}
