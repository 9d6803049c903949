//! Unpacking a report that is gzipped, whatever its name.

use std::io::{self, BufReader, ErrorKind, Read};

use flate2::bufread::MultiGzDecoder;

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Any file may unpack to this size.
const ALWAYS_ALLOWED: u64 = 256 << 20;
/// Beyond that, it may grow this many times. Real reports grow 10 to 50 times.
const LARGEST_RATIO: u64 = 100;

/// What can be wrong with the packing. It travels inside an [`io::Error`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Flaw {
    #[error("the file is cut off inside its gzip data")]
    CutOff,
    #[error("the gzip data is damaged")]
    Damaged,
    #[error("the file unpacks to over 256 MiB and over 100 times its size, which is the limit")]
    TooLarge,
}

pub fn is_packed(start: &[u8]) -> bool {
    start.starts_with(&MAGIC)
}

pub fn unpack(packed: impl Read + Send) -> impl Read + Send {
    let packed = BufReader::with_capacity(32 << 10, packed.take(u64::MAX));
    Unpacker { decoder: MultiGzDecoder::new(packed), unpacked: 0 }
}

struct Unpacker<R> {
    /// The `Take` counts the packed bytes.
    decoder: MultiGzDecoder<BufReader<io::Take<R>>>,
    unpacked: u64,
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(into).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other(Flaw::CutOff),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => io::Error::other(Flaw::Damaged),
            _ => error,
        })?;
        self.unpacked += read as u64;
        let packed = u64::MAX - self.decoder.get_ref().get_ref().limit();
        if self.unpacked > ALWAYS_ALLOWED.max(packed.saturating_mul(LARGEST_RATIO)) {
            return Err(io::Error::other(Flaw::TooLarge));
        }
        Ok(read)
    }
}
