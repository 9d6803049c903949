//! One pass over a start tag that finds its end and its quotes, and sees whether its values need
//! unescaping or cleaning. A search of its own for each took half the time of reading a report.

use wide::u8x16;

use crate::text::{bits, is_byte, is_control};

const BLOCK: usize = 64;
const MOST_QUOTES: usize = 32;

/// What that pass found.
#[derive(Default)]
pub struct Survey {
    quotes: [u32; MOST_QUOTES],
    quote_count: usize,
    /// No value needs unescaping or cleaning, as in nearly all tags.
    pub is_plain: bool,
}

impl Survey {
    /// Where the tag's double quotes are.
    #[inline]
    pub fn quotes(&self) -> impl Iterator<Item = usize> {
        self.quotes[..self.quote_count].iter().map(|at| *at as usize)
    }

    /// Surveys the tag whose name starts `text`, and returns the index of its `>`. `None` if it takes a
    /// real parser: it holds a `<`, a single quote, a `>` inside quotes or too many quotes, or it may not
    /// end in `text`.
    #[inline]
    pub fn of_tag(&mut self, text: &[u8]) -> Option<usize> {
        let mut count = 0;
        self.is_plain = true;
        for (number, block) in text.as_chunks::<BLOCK>().0.iter().enumerate() {
            let first = |bits: u64| number * BLOCK + bits.trailing_zeros() as usize;
            let mut stops = bits(block, is_special);
            while stops != 0 && !matches!(text[first(stops)], b'>' | b'<' | b'\'') {
                self.is_plain = false;
                stops = without_lowest(stops);
            }
            let mut quotes = bits(block, is_quote) & before_lowest(stops);
            while quotes != 0 {
                *self.quotes.get_mut(count)? = first(quotes) as u32;
                count += 1;
                quotes = without_lowest(quotes);
            }
            if stops != 0 {
                self.quote_count = count;
                return Some(first(stops))
                    .filter(|end| text[*end] == b'>' && count.is_multiple_of(2));
            }
        }
        None
    }
}

/// Only the index of the tag's `>`, which is less work. `None` in much the same cases.
#[inline]
pub fn end_of_simple_tag(text: &[u8]) -> Option<usize> {
    let is_stop = |bytes| is_byte(bytes, b'>') | is_byte(bytes, b'<') | is_byte(bytes, b'\'');
    // Two quotes at the same place in their blocks cancel out, and the count stays even or odd.
    let mut quotes = 0;
    for (number, block) in text.as_chunks::<32>().0.iter().enumerate() {
        let stops = bits(block, is_stop);
        quotes ^= bits(block, is_quote) & before_lowest(stops);
        if stops != 0 {
            let end = number * 32 + stops.trailing_zeros() as usize;
            return (text[end] == b'>' && quotes.count_ones().is_multiple_of(2)).then_some(end);
        }
    }
    None
}

/// All bits below the lowest that is set.
#[inline(always)]
fn before_lowest(bits: u64) -> u64 {
    !bits & bits.wrapping_sub(1)
}

#[inline(always)]
fn without_lowest(bits: u64) -> u64 {
    bits & (bits - 1)
}

#[inline(always)]
fn is_quote(bytes: u8x16) -> u8x16 {
    is_byte(bytes, b'"')
}

/// The bytes that end a tag, or that take a closer look.
#[inline(always)]
fn is_special(bytes: u8x16) -> u8x16 {
    let is = |byte| is_byte(bytes, byte);
    // Two bytes that differ in one bit take one comparison.
    let is_either = |a: u8, b: u8| is_byte(bytes | u8x16::splat(a ^ b), a | b);
    is_control(bytes)
        | is_either(b'<', b'>')
        | is_either(b'&', b'\'')
        | is(b'#')
        | is(0x7f)
        | is(0xc2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::may_need_cleaning;

    #[test]
    fn any_byte_that_needs_a_closer_look_is_noticed() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| [3, 63, 64, 99].map(|at| (byte, at))) {
            let mut text = format!("a=\"{}\">{}", "x".repeat(97), "\"&<".repeat(30)).into_bytes();
            text[at] = byte;
            let mut survey = Survey::default();
            let found =
                survey.of_tag(&text).map(|end| (end, survey.is_plain, survey.quotes().collect()));
            let is_plain = !may_need_cleaning(byte) && byte >= b' ' && byte != b'&';
            let wanted = (!b"<>'\"".contains(&byte)).then(|| (101, is_plain, vec![2, 100]));
            assert_eq!(found, wanted, "{byte} at {at}");
        }
    }
}
