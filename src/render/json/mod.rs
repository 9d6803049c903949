//! JSON that is safe to print to a terminal or a CI log, and decodes to the same text.

mod string;
mod writer;

use std::io::{self, Write};

use serde::Serialize;

pub fn write(answer: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let mut writer = writer::Writer::new(out);
    answer.serialize(&mut writer)?;
    writer.finish()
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
        assert!(!json.contains(crate::render::guard::is_unseen));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn all_else_is_as_serde_json_writes_it() {
        #[derive(Serialize)]
        struct Answer {
            nothing: Option<u8>,
            numbers: Vec<f32>,
            rest: serde_json::Value,
        }
        let ascii: String = ('\0'..='~').collect();
        let long = vec![json!({ "a\n": [[], {}, [1, -2, 0.1, 1e30, true]], "text": ascii }); 500];
        let answer = Answer { nothing: None, numbers: vec![0.1, f32::NAN], rest: long.into() };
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
