//! A large suite's cases, read on all cores.
//!
//! The text at hand is cut before some of its `<testcase ` tags, and the pieces are read side by side. A
//! cut is only a guess: it may fall inside a comment, or past the suite's end. So the pieces count only
//! if each turns out to hold whole cases and nothing else. If not, the rest of the suite is read in
//! order, as any other is.

use memchr::{memchr_iter, memrchr_iter};

use super::reader::{Piece, Reader};
use crate::formats::error::Cause;
use crate::formats::xml::Scanner;
use crate::parallel::Pool;

const CASE: &[u8] = b"<testcase ";
/// How many pieces are read at a time.
const PIECES: usize = 8;

#[derive(Default)]
pub struct Pieces {
    pool: Pool,
    /// The offset up to which text was already cut. Many small suites must not each cut it again.
    tried_until: u64,
}

impl Pieces {
    /// Reads the cases that are at hand, if they start here.
    #[inline]
    pub fn read(&mut self, scanner: &mut Scanner, reader: &mut Reader) -> Result<(), Cause> {
        if reader.suite.is_read_in_pieces
            && scanner.source().read_ahead().starts_with(CASE)
            && scanner.source().offset() >= self.tried_until
            && reader.is_between_cases()
        {
            reader.suite.is_read_in_pieces = self.try_to_read(scanner, reader)?;
        }
        Ok(())
    }

    /// Returns whether the pieces could be read apart.
    fn try_to_read(&mut self, scanner: &mut Scanner, reader: &mut Reader) -> Result<bool, Cause> {
        let (place, offset) = (scanner.place(), scanner.source().offset());
        let texts = cut(scanner.source().read_ahead());
        let length = texts.iter().map(|text| text.len()).sum();
        self.tried_until = offset + length as u64;
        let pieces = self.pool.map(&texts, |text| Piece::read(text, place, &reader.suite));
        let Some(pieces) = pieces.into_iter().collect::<Option<Vec<_>>>() else { return Ok(false) };
        for piece in pieces {
            scanner.repaired |= piece.repaired;
            reader.append(piece)?;
        }
        scanner.source().advance(length);
        Ok(true)
    }
}

/// Pieces of about one length. The last case is left out, as it may not end in `text`.
fn cut(text: &[u8]) -> Vec<&[u8]> {
    let last_case = memrchr_iter(b'<', text).find(|at| text[*at..].starts_with(CASE));
    let mut rest = &text[..last_case.unwrap_or(0)];
    let (least, mut pieces) = (rest.len().div_ceil(PIECES), Vec::new());
    while !rest.is_empty() {
        let mut tags =
            memchr_iter(b'<', rest.get(least..).unwrap_or_default()).map(|at| least + at);
        let end = tags.find(|at| rest[*at..].starts_with(CASE)).unwrap_or(rest.len());
        pieces.push(&rest[..end]);
        rest = &rest[end..];
    }
    pieces
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_cut_before_cases_and_the_last_is_left_out() {
        let case = "<testcase name='a'><skipped/></testcase>\n";
        let text = case.repeat(17);
        assert_eq!(super::cut(text.as_bytes()), [case.repeat(2).as_bytes(); 8]);
        assert_eq!(super::cut(case.as_bytes()), [b""; 0]);
    }
}
