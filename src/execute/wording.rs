//! A command, and why it cannot be run, in words for the user.

use std::io;

use super::assignments::masked_words;
use super::command_line::Refusal;
use super::interface::Error;
use crate::runners;
use crate::text::{MASK, Masked, brief};

/// A command as it would be typed, but masked.
pub fn shown(words: &[String]) -> String {
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=./:,+@".contains(c))
    };
    let quote = |word: &Masked| match shlex::try_quote(word) {
        Ok(quoted) if !is_plain(&word.replace(MASK, "x")) => quoted.into_owned(),
        _ => word.to_string(),
    };
    masked_words(words).iter().map(quote).collect::<Vec<_>>().join(" ")
}

pub fn refuse(refusal: &Refusal, words: &[String]) -> Error {
    let command = brief(&shown(words));
    match refusal {
        Refusal::UnknownRunner => Error::new(
            format!("`{command}` starts no runner that mcp-qa knows"),
            format!(
                "Give --report with the path of the report that it writes, or --runner if it starts one of: {}.",
                Vec::from_iter(runners::drivers().map(|driver| driver.name)).join(", ")
            ),
        ),
        Refusal::OutOfReach(runner) => Error::new(
            format!("`{command}` would not hand mcp-qa's arguments on to {runner}"),
            format!(
                "Run {runner} by itself, or give --report with the path of the report that the command writes."
            ),
        ),
        Refusal::Endless(flag) => Error::new(
            format!("`{command}` would never end, because of `{flag}`"),
            "Leave that out, so that the tests run once.",
        ),
    }
}

pub fn not_started(words: &[String], error: &io::Error) -> Error {
    let program = &masked_words(words)[0];
    let why = if error.kind() == io::ErrorKind::NotFound {
        "no such program".into()
    } else {
        error.to_string()
    };
    Error::new(
        format!("{program} could not be started: {why}"),
        "Check its name, and that it is on the PATH and may be executed.",
    )
}

pub fn no_scratch(error: io::Error) -> Error {
    Error::new(
        format!("temporary files could not be written: {error}"),
        "Check TMPDIR, and the free space there.",
    )
}
