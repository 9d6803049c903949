//! JSON that is safe to print to a terminal or a CI log, and decodes to the same text.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter};

use super::guard::is_unseen;
use crate::text::any_byte;

pub fn write(answer: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let formatter = Guarded(PrettyFormatter::new());
    answer.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, formatter))?;
    out.write_all(b"\n")
}

struct Guarded(PrettyFormatter<'static>);

macro_rules! as_pretty {
    ($($method:ident($($argument:ident: $type:ty)?)),+) => {$(
        fn $method<W: ?Sized + Write>(&mut self, out: &mut W $(, $argument: $type)?) -> io::Result<()> {
            self.0.$method(out $(, $argument)?)
        }
    )+};
}

impl Formatter for Guarded {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if !any_byte(text.as_bytes(), |byte| (byte == b'#') | (byte > b'~')) {
            return out.write_all(text.as_bytes());
        }
        let mut start = 0;
        for (at, character) in text.char_indices() {
            // `##[` would be a command to the CI system.
            if is_unseen(character) || character == '#' && text[at + 1..].starts_with('#') {
                out.write_all(&text.as_bytes()[start..at])?;
                for unit in character.encode_utf16(&mut [0; 2]) {
                    write!(out, "\\u{unit:04x}")?;
                }
                start = at + character.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[start..])
    }

    as_pretty! {
        begin_array(), end_array(), begin_array_value(first: bool), end_array_value(),
        begin_object(), end_object(), begin_object_key(first: bool), begin_object_value(),
        end_object_value()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn escaped_text_decodes_to_itself() {
        let text = "é #1 ###[x] \u{9b}\u{202e}\u{e0041}\"";
        let mut out = Vec::new();
        super::write(&text, &mut out).unwrap();
        let json = String::from_utf8(out).unwrap();
        assert_eq!(json.trim(), r#""é #1 \u0023\u0023#[x] \u009b\u202e\udb40\udc41\"""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
