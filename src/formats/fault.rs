//! What a runner wrote about a failure, to a fault with its cause and signature.

use crate::model::{Fault, Signature};
use crate::runners;
use crate::text::clip;

/// Builds a fault from what the runner wrote, and finds the words that give its cause.
pub fn fault(is_skip: bool, kind: String, message: String, details: String, test: &str) -> Fault {
    let mut words = String::new();
    if is_placeholder(&message) && !is_skip {
        let lines = details.lines().map(str::trim);
        let lines = lines.take_while(|line| !runners::all().any(|r| r.starts_trace(line)));
        let lines: Vec<_> = lines.filter(|line| !is_boilerplate(line, test)).collect();
        words = lines.join("\n");
    }
    let has_no_complaint =
        words.is_empty() && runners::all().any(|r| r.may_only_echo_subtests(&message));
    if words.is_empty() && message.is_empty() && details.is_empty() && !is_skip {
        words.clone_from(&kind);
    }
    let message = match details.lines().next() {
        Some(first) if message.is_empty() => clip(first.trim_end(), 1 << 10).into_owned(),
        _ => message,
    };
    let signature = match if words.is_empty() { &message } else { &words } {
        // A bare number, such as an index, would match any other.
        text if !text.contains(char::is_alphabetic) => Signature::of(&format!("{kind} {text}")),
        text => Signature::of(text),
    };
    Fault {
        is_skip,
        kind,
        signature,
        cause_in_body: if words == message {
            String::new()
        } else {
            clip(&words, 500).into_owned()
        },
        message,
        details,
        has_no_complaint,
    }
}

fn is_placeholder(message: &str) -> bool {
    message.is_empty() || runners::all().any(|runner| runner.is_placeholder(message))
}

fn is_boilerplate(line: &str, test_name: &str) -> bool {
    line.is_empty() || runners::all().any(|runner| runner.is_boilerplate(line, test_name))
}
