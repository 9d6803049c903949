//! Text as a JSON string.

use wide::u8x16;

use crate::render::guard::is_unseen;
use crate::text::{copy_until, is_byte, is_control};

pub fn write(mut text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    loop {
        let mut rest = text[copy_until(text.as_bytes(), out, may_need_escaping)..].chars();
        let Some(character) = rest.next() else { return out.push(b'"') };
        text = rest.as_str();
        match character {
            '\n' => out.extend_from_slice(br"\n"),
            '\t' => out.extend_from_slice(br"\t"),
            '\r' => out.extend_from_slice(br"\r"),
            '\x08' => out.extend_from_slice(br"\b"),
            '\x0c' => out.extend_from_slice(br"\f"),
            '"' | '\\' => out.extend_from_slice(&[b'\\', character as u8]),
            // `##[` would be a command to the CI system.
            '#' if text.starts_with('#') => write_as_number(character, out),
            _ if is_unseen(character) => write_as_number(character, out),
            _ => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
}

#[inline(always)]
fn may_need_escaping(bytes: u8x16) -> u8x16 {
    let is_above_tilde = bytes.max(u8x16::splat(b'~' + 1)).simd_eq(bytes);
    let is = |byte| is_byte(bytes, byte);
    is_control(bytes) | is_above_tilde | is(b'"') | is(b'\\') | is(b'#')
}

#[cold]
fn write_as_number(character: char, out: &mut Vec<u8>) {
    for unit in character.encode_utf16(&mut [0; 2]) {
        out.extend_from_slice(format!("\\u{unit:04x}").as_bytes());
    }
}
