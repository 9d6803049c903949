//! Searches that look at 16 bytes at once. Every byte of a report goes through one.
//!
//! A `test` is given 16 bytes, and sets all the bits of those that it holds for.

use wide::u8x16;

/// Whether any byte is `special`, which should have no branch in it.
///
/// This looks at every byte of a report, mostly in short pieces. Whole blocks compile to vector
/// instructions, and the last one overlaps so that no slow tail is left.
#[inline(always)]
pub fn any_byte(bytes: &[u8], special: impl Fn(u8) -> bool) -> bool {
    let any = |block: &[u8]| block.iter().fold(0, |any, b| any | u8::from(special(*b))) != 0;
    if let Some(last) = bytes.last_chunk::<32>() {
        bytes.as_chunks::<32>().0.iter().any(|block| any(block)) || any(last)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<16>(), bytes.last_chunk::<16>())
    {
        any([*first, *last].as_flattened())
    } else {
        any(bytes)
    }
}

/// A bit for each of up to 64 bytes, the first byte's lowest. It is set where `test` holds.
#[inline(always)]
pub fn bits<const N: usize>(block: &[u8; N], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let parts = block.as_chunks::<16>().0.iter().rev();
    parts
        .fold(0, |bits, bytes| bits << 16 | u64::from(test(u8x16::from_array(*bytes)).to_bitmask()))
}

/// Adds `text` to `out`, up to the first byte for which `test` holds, and returns how much that was.
#[inline(always)]
pub fn copy_until(text: &[u8], out: &mut Vec<u8>, test: impl Fn(u8x16) -> u8x16) -> usize {
    const BLOCK: usize = 32;
    let mut copied = 0;
    // Copying a whole block and taking some back is much quicker than copying a varying length.
    let mut copy = |block: &[u8; BLOCK], most: usize| {
        let length = most.min(bits(block, &test).trailing_zeros() as usize);
        out.extend_from_slice(block);
        out.truncate(out.len() - BLOCK + length);
        length
    };
    while let Some(block) = text[copied..].first_chunk() {
        match copy(block, BLOCK) {
            BLOCK => copied += BLOCK,
            fewer => return copied + fewer,
        }
    }
    let (rest, mut padded) = (&text[copied..], [0; BLOCK]);
    padded[..rest.len()].copy_from_slice(rest);
    copied + copy(&padded, rest.len())
}

#[inline(always)]
pub fn is_byte(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

/// Below a space.
#[inline(always)]
pub fn is_control(bytes: u8x16) -> u8x16 {
    bytes.min(u8x16::splat(b' ' - 1)).simd_eq(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copying_stops_at_the_first_match_or_at_the_end() {
        for (length, first) in (0..100).flat_map(|length| (0..=length).map(move |at| (length, at)))
        {
            let text: Vec<u8> =
                (0..length).map(|at| if at < first { b'!' + at } else { 0 }).collect();
            let mut out = b"kept".to_vec();
            assert_eq!(copy_until(&text, &mut out, is_control), usize::from(first));
            assert_eq!(out, [b"kept", &text[..first.into()]].concat());
        }
    }
}
