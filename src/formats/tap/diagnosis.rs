//! What follows a test point: a block of YAML, or comments.
//!
//! Producers agree neither on the block's keys nor on YAML's rules. Node quotes as JavaScript
//! does, and tape not at all. So the block is read by its indentation, and never refused.

use crate::formats::fault_text::{FaultText, Part};
use crate::formats::values;

#[derive(Clone, Copy, Default, PartialEq)]
enum Key {
    Message,
    /// `error`, which may hold a message of its own.
    Error,
    Stack,
    /// `at`, with the file and line on lines of their own.
    Place,
    #[default]
    Other,
}

#[derive(Default)]
pub struct Diagnosis {
    fault_text: FaultText,
    pub seconds: Option<f64>,
    /// Node's word for why it failed.
    pub failure_type: String,
    pub has_block: bool,
    /// Node says that it is no test, though it may have no subtests.
    pub is_suite: bool,
    /// The indentation of the block's keys, and the last of them.
    indent: Option<usize>,
    key: Key,
    file: String,
    line: String,
}

impl Diagnosis {
    pub fn say(&mut self, part: Part, text: &str) {
        self.fault_text.push(part, text.as_bytes());
        self.fault_text.push(part, b"\n");
    }

    /// Reads a line of the block. Only a failure's text is kept.
    pub fn read(&mut self, indent: usize, text: &str, is_red: bool) {
        let outermost = *self.indent.get_or_insert(indent);
        let (name, value) = text.split_once(':').unwrap_or(("", text));
        let value = unquote(value.trim());
        if indent <= outermost && name == "duration_ms" {
            self.seconds = values::milliseconds(value);
        } else if indent <= outermost && name == "type" {
            self.is_suite = value == "suite";
        } else if is_red && indent <= outermost && !text.is_empty() {
            self.read_key(name, value, text);
        } else if is_red {
            match (self.key, name) {
                (Key::Message, _) => self.say(Part::Message, text),
                (Key::Error, "message") => self.say(Part::Message, value),
                (Key::Error, "name") => value.clone_into(&mut self.fault_text.kind),
                (Key::Place, "file" | "fileName") => value.clone_into(&mut self.file),
                (Key::Place, "line" | "lineNumber") => value.clone_into(&mut self.line),
                (Key::Place, _) => {}
                // Node and node-tap leave out the `at` that a frame is known by.
                (Key::Stack, _) if is_bare_frame(text) => {
                    self.say(Part::Trace, &format!("at {text}"))
                }
                _ => self.say(Part::Trace, &format!("  {text}")),
            }
        }
    }

    fn read_key(&mut self, name: &str, value: &str, text: &str) {
        let is_block = matches!(value, "|" | "|-" | "|+" | ">" | ">-" | ">+");
        self.key = Key::Other;
        match name {
            "error" if value.is_empty() => self.key = Key::Error,
            "message" | "error" if !self.fault_text.has_message() => {
                self.key = Key::Message;
                self.say(Part::Message, if is_block { "" } else { value });
            }
            "stack" if is_block => self.key = Key::Stack,
            "at" | "location" if value.is_empty() => self.key = Key::Place,
            "at" | "location" => value.clone_into(&mut self.file),
            "name" => value.clone_into(&mut self.fault_text.kind),
            "failureType" => value.clone_into(&mut self.failure_type),
            _ => self.say(Part::Trace, text),
        }
    }

    pub fn into_complaint(mut self) -> FaultText {
        if !self.file.is_empty() {
            let colon = if self.line.is_empty() { "" } else { ":" };
            self.say(Part::Trace, &format!("at {}{colon}{}", self.file, self.line));
        }
        self.fault_text.kind = values::label(&self.fault_text.kind).into_owned();
        self.fault_text
    }
}

fn is_bare_frame(line: &str) -> bool {
    let place = line.trim_end_matches(')').rsplit(':').take(2);
    !line.starts_with("at ") && place.filter(|part| part.parse::<u32>().is_ok()).count() == 2
}

fn unquote(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(value)
}
