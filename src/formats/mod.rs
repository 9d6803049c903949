//! Bytes to reports.
//!
//! The bytes pass through `gzip`, `decode` (to UTF-8), `feed` (chunks) and `source` (look-ahead).
//! `document` asks the `table` which format they are in. That format's module reads them as `xml`,
//! `json` or `lines`, and puts what it finds into the `builder`.

mod builder;
mod decode;
mod document;
mod error;
mod excerpt;
mod fault;
mod fault_text;
mod feed;
mod format;
mod gzip;
mod json;
mod lines;
mod output;
mod pending_tests;
mod source;
mod table;
mod tail;
mod tally;
mod values;
mod xml;

mod ctrf;
mod go;
mod junit;
mod nunit;
mod open_test_report;
mod tap;
mod testng;
mod trx;
mod xunit;

#[cfg(test)]
mod tests;

use std::io::Read;

pub use document::{ByContent, Document};
pub use error::Error;
pub use table::{ByName, describe_empty_directory, judge_by_name};

use self::decode::{Decoder, Head};
use self::error::Cause;
use self::xml::Scanner;

/// Large enough to make system calls rare, and small enough to stay in the CPU's cache.
const CHUNK: usize = 64 << 10;

pub fn read(input: &mut (dyn Read + Send)) -> Result<Document, Error> {
    read_in_chunks(input, CHUNK)
}

/// Reads no further than it takes to tell. A file that cannot be read may be a report.
pub fn judge_by_content(input: &mut (dyn Read + Send)) -> ByContent {
    scan(input, CHUNK, document::search_for_report).unwrap_or(ByContent::Report)
}

fn read_in_chunks(input: &mut (dyn Read + Send), chunk: usize) -> Result<Document, Error> {
    scan(input, chunk, document::read_document)
}

fn scan<T>(
    input: &mut (dyn Read + Send),
    chunk: usize,
    read: fn(&mut Scanner) -> Result<T, Cause>,
) -> Result<T, Error> {
    let head = Head::read(input)?;
    if !gzip::is_packed(head.bytes()) {
        return scan_text(Decoder::new(head, input, chunk)?, read);
    }
    let mut input = gzip::unpack(head.bytes().chain(input));
    scan_text(Decoder::new(Head::read(&mut input)?, &mut input, chunk)?, read)
}

fn scan_text<T>(decoder: Decoder, read: fn(&mut Scanner) -> Result<T, Cause>) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let mut feed = feed::Feed::new(decoder, scope);
        let mut next = |spare| feed.next(spare);
        let mut scanner = Scanner::new(source::Source::new(&mut next));
        read(&mut scanner).map_err(|cause| cause.at(scanner.source().position()))
    })
}
