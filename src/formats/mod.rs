//! Bytes to reports. Nothing outside this module knows about any format.
//!
//! The bytes pass through `decode` (to UTF-8), `feed` (chunks) and `source` (look-ahead).
//! `document` asks the `table` which format they are in, and that format's module puts what it
//! reads into the `builder`.

mod builder;
mod decode;
mod document;
mod error;
mod excerpt;
mod fault;
mod feed;
mod format;
mod output;
mod source;
mod table;
mod tail;
mod values;
mod xml;

mod junit;

#[cfg(test)]
mod tests;

use std::io::Read;

pub use document::Document;
pub use error::Error;
pub use table::{describe_empty_directory, has_report_extension};

use self::format::Format;

/// Large enough to make system calls rare, and small enough to stay in the CPU's cache.
const CHUNK: usize = 64 << 10;

pub fn read(input: &mut (dyn Read + Send)) -> Result<Document, Error> {
    read_in_chunks(input, CHUNK, table::FORMATS)
}

fn read_in_chunks(
    input: &mut (dyn Read + Send),
    chunk: usize,
    formats: &[Format],
) -> Result<Document, Error> {
    let decoder = decode::Decoder::new(input, chunk)?;
    std::thread::scope(|scope| {
        let mut feed = feed::Feed::new(decoder, scope);
        let mut next = |spare| feed.next(spare);
        let mut scanner = xml::Scanner::new(source::Source::new(&mut next));
        let document = document::read_document(&mut scanner, formats);
        document.map_err(|cause| cause.at(scanner.source().position()))
    })
}
