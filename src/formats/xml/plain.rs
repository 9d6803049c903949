//! Tags that need no unescaping or cleaning, as nearly all do. One pass over such a tag finds its end and
//! its quotes, where separate searches for each took half the time of reading a report.

use wide::u8x16;

const BLOCK: usize = 64;
const MOST_QUOTES: usize = 32;

/// Where the double quotes of one tag are.
#[derive(Default)]
pub struct Quotes {
    positions: [u32; MOST_QUOTES],
    count: usize,
}

impl Quotes {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.positions[..self.count].iter().map(|at| *at as usize)
    }

    /// Notes the quotes of the tag whose name starts `text`, and returns the index of its `>`.
    /// `None` if the tag is not plain, or may not end in `text`.
    #[inline]
    pub fn read_plain_tag(&mut self, text: &[u8]) -> Option<usize> {
        let mut count = 0;
        for (number, block) in text.as_chunks::<BLOCK>().0.iter().enumerate() {
            let special = bits(block, is_special);
            // Only the bits below the first special one.
            let mut quotes = bits(block, is_quote) & !special & special.wrapping_sub(1);
            while quotes != 0 {
                *self.positions.get_mut(count)? = (number * BLOCK) as u32 + quotes.trailing_zeros();
                count += 1;
                // Clears the lowest bit.
                quotes &= quotes - 1;
            }
            if special != 0 {
                let end = number * BLOCK + special.trailing_zeros() as usize;
                self.count = count;
                return (text[end] == b'>' && count.is_multiple_of(2)).then_some(end);
            }
        }
        None
    }
}

/// A bit for each byte, the first byte's lowest. It is set where `test` holds.
#[inline(always)]
fn bits(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let quarters = block.as_chunks::<16>().0.iter().rev();
    quarters
        .fold(0, |bits, bytes| bits << 16 | u64::from(test(u8x16::from_array(*bytes)).to_bitmask()))
}

#[inline(always)]
fn is_quote(bytes: u8x16) -> u8x16 {
    bytes.simd_eq(u8x16::splat(b'"'))
}

/// The bytes that end a tag, or that take a closer look.
#[inline(always)]
fn is_special(bytes: u8x16) -> u8x16 {
    let is = |byte| bytes.simd_eq(u8x16::splat(byte));
    let is_control = bytes.min(u8x16::splat(b' ' - 1)).simd_eq(bytes);
    // Two bytes that differ in one bit take one comparison.
    let is_either = |a: u8, b: u8| (bytes | u8x16::splat(a ^ b)).simd_eq(u8x16::splat(a | b));
    is_control | is_either(b'<', b'>') | is_either(b'&', b'\'') | is(b'#') | is(0x7f) | is(0xc2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::may_need_cleaning;

    #[test]
    fn a_tag_is_plain_unless_any_byte_in_it_needs_a_closer_look() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| [3, 63, 64, 99].map(|at| (byte, at))) {
            let mut text = format!("a=\"{}\">{}", "x".repeat(97), "\"<".repeat(30)).into_bytes();
            text[at] = byte;
            let is_plain = !may_need_cleaning(byte) && byte >= b' ' && !b"<>'\"&".contains(&byte);
            let mut quotes = Quotes::default();
            assert_eq!(quotes.read_plain_tag(&text), is_plain.then_some(101), "{byte} at {at}");
            assert!(!is_plain || quotes.iter().eq([2, 100]));
        }
    }
}
