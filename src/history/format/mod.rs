//! A recording as bytes: gzipped JSON, with a module for each version. `docs/history.md` gives the format.

mod v1;

use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Deserialize;

use crate::input;
use crate::model::{Ids, Run, RunInfo};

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
    pub fn at(self, path: &Path) -> input::Error {
        let advice = match self {
            Self::Io(_) => "Check the folder's permissions and the free space on its disk.",
            Self::Damaged => "Delete the file.",
            Self::Newer(_) => "Upgrade mcp-qa to read it.",
            Self::IdsTooLong => {
                "Shorten the tests' classnames, and delete the file if it is there."
            }
            Self::TooLarge => "Record the run in several parts, under one --run-id.",
        };
        input::Error::Recording {
            path: path.display().to_string(),
            cause: self.to_string(),
            advice,
        }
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

/// The file of `run` under `info`, which must have its recording's details.
pub fn encode(
    info: &RunInfo,
    (run, ids): (&Run, &Ids),
    with_traces: bool,
) -> Result<Vec<u8>, Error> {
    let recording = v1::Recording::of(info, (run, ids), with_traces).ok_or(Error::Damaged)?;
    let json = serde_json::to_vec(&recording).map_err(|_| Error::Damaged)?;
    check_ids(recording.id_bytes(), json.len())?;
    if json.len() as u64 > LARGEST {
        return Err(Error::TooLarge);
    }
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&json)?;
    Ok(packer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_read_without_what_follows_it() {
        let sample = include_bytes!(
            "../../../testdata/recorded/v1/d1584a3c7d5f51c9865030f514c7eac0.mcp-qa.json.gz"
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
