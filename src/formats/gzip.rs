//! Unpacking a report that is gzipped, whatever its name.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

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

/// The bytes of `input`, unpacked if they are gzip.
pub fn unpacked<'a>(input: &'a mut (dyn Read + Send)) -> io::Result<Box<dyn Read + Send + 'a>> {
    // One read fetches most reports whole.
    let mut start = Vec::with_capacity(4 << 10);
    input.take(start.capacity() as u64).read_to_end(&mut start)?;
    let (is_packed, has_ended) = (start.starts_with(&MAGIC), start.len() < start.capacity());
    let whole = Cursor::new(start).chain(input.take(if has_ended { 0 } else { u64::MAX }));
    if !is_packed {
        return Ok(Box::new(whole));
    }
    let packed = BufReader::with_capacity(32 << 10, whole.take(u64::MAX));
    Ok(Box::new(Unpacker { decoder: MultiGzDecoder::new(packed), unpacked: 0 }))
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
