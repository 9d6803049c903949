//! Bytes to cases and problems. Nothing outside this module knows about XML.
//!
//! The bytes pass through `decode` (to UTF-8), `feed` (chunks), `source` (look-ahead), `scan`
//! (tags and text) and `builder` (cases). `document` finds the roots.

mod decode;
mod document;
mod error;
mod excerpt;
mod fault;
mod feed;
mod junit;
mod source;
mod values;
mod xml;

use std::io::Read;

pub use error::Error;

use crate::model::{Ids, Report};

/// Large enough to make system calls rare, and small enough to stay in the CPU's cache.
const CHUNK: usize = 64 << 10;

#[derive(Debug)]
pub enum Document {
    /// A report, and the ids that its cases refer to.
    Report(Box<(Report, Ids)>),
    /// Test results in a format that is not JUnit, by name.
    Unsupported(&'static str),
    /// XML that holds no results.
    Unrelated,
}

pub fn read(input: &mut (dyn Read + Send)) -> Result<Document, Error> {
    read_in_chunks(input, CHUNK)
}

fn read_in_chunks(input: &mut (dyn Read + Send), chunk: usize) -> Result<Document, Error> {
    let decoder = decode::Decoder::new(input, chunk)?;
    std::thread::scope(|scope| {
        let mut feed = feed::Feed::new(decoder, scope);
        let mut next = |spare| feed.next(spare);
        let mut scanner = xml::scan::Scanner::new(source::Source::new(&mut next));
        document::read_document(&mut scanner).map_err(|error| error.at(scanner.source().position()))
    })
}
