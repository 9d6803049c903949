//! References such as `&amp;` and `&#10;`. Those that a DTD declares are never expanded.

/// No reference that we resolve is longer.
pub const LONGEST: usize = 16;

pub struct Resolved {
    pub character: char,
    pub length: usize,
    pub well_formed: bool,
}

/// Reads the reference at the start of `text`. What is not one is a bare `&`.
#[inline]
pub fn resolve(text: &[u8]) -> Resolved {
    let named =
        |character, name: &str| Resolved { character, length: name.len(), well_formed: true };
    match text {
        [_, b'l', b't', b';', ..] => named('<', "&lt;"),
        [_, b'g', b't', b';', ..] => named('>', "&gt;"),
        [_, b'a', b'm', b'p', b';', ..] => named('&', "&amp;"),
        [_, b'q', b'u', b'o', b't', b';', ..] => named('"', "&quot;"),
        [_, b'a', b'p', b'o', b's', b';', ..] => named('\'', "&apos;"),
        _ => numbered(text).unwrap_or(Resolved { character: '&', length: 1, well_formed: false }),
    }
}

fn numbered(text: &[u8]) -> Option<Resolved> {
    let end = text.iter().take(LONGEST).position(|&b| b == b';')?;
    let number = |digits, radix| {
        let code = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
        Some(char::from_u32(code).unwrap_or('\u{fffd}'))
    };
    let character = match &text[1..end] {
        [b'#', b'x' | b'X', digits @ ..] => number(digits, 16)?,
        [b'#', digits @ ..] => number(digits, 10)?,
        _ => return None,
    };
    Some(Resolved {
        character,
        length: end + 1,
        well_formed: character >= ' ' || matches!(character, '\t' | '\n' | '\r'),
    })
}

/// An attribute's value with its references resolved, and whether they were all well-formed.
///
/// XML would turn each line end into a space. That suits a name, but ruins a message.
pub fn unescape(raw: &str, line_end: char) -> (String, bool) {
    let mut value = String::with_capacity(raw.len());
    let mut well_formed = true;
    let mut rest = raw;
    while let Some(at) = memchr::memchr3(b'&', b'\n', b'\r', rest.as_bytes()) {
        value.push_str(&rest[..at]);
        let (character, length) = match &rest.as_bytes()[at..] {
            [b'\r', b'\n', ..] => (line_end, 2),
            [b'\r' | b'\n', ..] => (line_end, 1),
            reference => {
                let resolved = resolve(reference);
                well_formed &= resolved.well_formed;
                (resolved.character, resolved.length)
            }
        };
        value.push(character);
        rest = &rest[at + length..];
    }
    value.push_str(rest);
    (value, well_formed)
}
