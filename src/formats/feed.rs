//! Chunks of decoded text. A large file is read ahead on a thread of its own, since fetching its
//! bytes takes as long as parsing them.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

use super::decode::{Decoder, MARGIN};

/// After this many chunks, a file is large.
const LARGE: usize = 32;
/// Waking a thread is slow, so chunks that are read ahead are this many times as long.
const LONGER: usize = 8;
const IN_FLIGHT: usize = 2;

#[derive(Default)]
pub struct Chunk {
    /// The text is `buffer[MARGIN..end]`, and is empty only when the input has ended.
    pub buffer: Vec<u8>,
    pub end: usize,
    /// So far, some bytes were not valid in the encoding.
    pub repaired: bool,
    pub has_foreign_end: bool,
    /// The input is known to end here. Otherwise, an empty chunk shows its end.
    pub is_last: bool,
    /// It comes from a large file.
    pub was_read_ahead: bool,
}

impl Chunk {
    /// The only chunk of an input that is already decoded.
    pub fn whole(text: &[u8]) -> Self {
        let buffer = [&[0; MARGIN], text].concat();
        Self { end: buffer.len(), buffer, is_last: true, ..Self::default() }
    }
}

pub struct Feed<'s, 'e> {
    scope: &'s Scope<'s, 'e>,
    /// `None` once the thread has it.
    decoder: Option<Decoder<'e>>,
    served: usize,
    ahead: Option<Ahead>,
}

/// The channels that bring the thread empty buffers, and bring back full ones.
struct Ahead {
    spares: Sender<Vec<u8>>,
    chunks: Receiver<io::Result<Chunk>>,
}

impl<'s, 'e> Feed<'s, 'e> {
    pub fn new(decoder: Decoder<'e>, scope: &'s Scope<'s, 'e>) -> Self {
        Self { scope, decoder: Some(decoder), served: 0, ahead: None }
    }

    /// Trades a buffer that is no longer needed for the next chunk.
    pub fn next(&mut self, spare: Vec<u8>) -> io::Result<Chunk> {
        self.served += 1;
        if let Some(decoder) = self.decoder.take_if(|_| self.served > LARGE) {
            self.read_ahead(decoder)?;
        }
        match (&mut self.decoder, &self.ahead) {
            (Some(decoder), _) => fill(decoder, spare),
            (None, Some(Ahead { spares, chunks })) => {
                let _ = spares.send(spare);
                Ok(Chunk { was_read_ahead: true, ..chunks.recv().map_err(io::Error::other)?? })
            }
            (None, None) => Err(io::ErrorKind::Other.into()),
        }
    }

    /// The thread ends when this feed is dropped.
    fn read_ahead(&mut self, mut decoder: Decoder<'e>) -> io::Result<()> {
        let (spares, returned) = mpsc::channel();
        let (filled, chunks) = mpsc::channel();
        decoder.chunk *= LONGER;
        thread::Builder::new().spawn_scoped(self.scope, move || {
            let mut buffers = std::iter::repeat_n(Vec::new(), IN_FLIGHT).chain(returned);
            buffers.try_for_each(|buffer| filled.send(fill(&mut decoder, buffer)).ok())
        })?;
        self.ahead = Some(Ahead { spares, chunks });
        Ok(())
    }
}

fn fill(decoder: &mut Decoder, mut buffer: Vec<u8>) -> io::Result<Chunk> {
    let end = decoder.fill(&mut buffer)?;
    Ok(Chunk {
        buffer,
        end,
        repaired: decoder.repaired,
        has_foreign_end: decoder.has_foreign_end,
        is_last: decoder.finished,
        was_read_ahead: false,
    })
}
