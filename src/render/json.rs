//! JSON that is safe to print to a terminal or a CI log, and decodes to the same text.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};

use super::guard::is_unseen;
use crate::text::any_byte;

pub fn write(answer: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    answer.serialize(&mut Serializer::with_formatter(&mut *out, Guarded::default()))?;
    out.write_all(b"\n")
}

/// serde_json's indented layout, with escapes for what a terminal or a CI system would act on.
#[derive(Default)]
struct Guarded(PrettyFormatter<'static>);

macro_rules! as_pretty_formatter {
    ($($method:ident($($first:ident)?)),+) => {$(
        fn $method<W: Write + ?Sized>(&mut self, out: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.0.$method(out $(, $first)?)
        }
    )+};
}

impl Formatter for Guarded {
    as_pretty_formatter! {
        begin_array(), end_array(), begin_array_value(first), end_array_value(), begin_object(),
        end_object(), begin_object_key(first), begin_object_value(), end_object_value()
    }

    /// serde_json has already escaped the quotes, the backslashes and all below a space.
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        if any_byte(text.as_bytes(), |byte| (byte == b'#') | (byte > b'~')) {
            for (at, character) in text.char_indices() {
                // `##[` would be a command to the CI system.
                if is_unseen(character) || text[at..].starts_with("##") {
                    out.write_all(&text.as_bytes()[written..at])?;
                    for unit in character.encode_utf16(&mut [0; 2]) {
                        write!(out, "\\u{unit:04x}")?;
                    }
                    written = at + character.len_utf8();
                }
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn written(value: &impl Serialize) -> String {
        let mut out = Vec::new();
        write(value, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn escaped_text_decodes_to_itself() {
        let text = "é #1 ###[x] \u{9b}\u{202e}\u{e0041}\"";
        let json = written(&text);
        assert_eq!(json.trim(), r#""é #1 \u0023\u0023#[x] \u009b\u202e\udb40\udc41\"""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn no_character_is_lost_or_left_unseen() {
        let text: String = ('\0'..='\u{2100}').chain(['\u{feff}', '🎉']).collect();
        let json = written(&text);
        assert!(!json.contains(is_unseen));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn all_else_is_as_serde_json_writes_it() {
        let ascii: String = ('\0'..='~').collect();
        let answer = json!({ "a\n": [[], {}, [1, 0.1, null]], "text": ascii });
        assert_eq!(written(&answer), serde_json::to_string_pretty(&answer).unwrap() + "\n");
    }

    #[test]
    fn a_closed_pipe_keeps_its_kind() {
        let (reader, mut closed) = io::pipe().unwrap();
        drop(reader);
        let error = write(&vec!["long"; 100_000], &mut closed).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
    }
}
