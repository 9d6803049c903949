//! A command, and why it cannot be run, in words for the user.

use std::io;

use foldhash::HashMap;

use super::assignments::masked_words;
use super::interface::Error;
use crate::model::{Code, Problem};
use crate::runners;
use crate::text::{MASK, Masked};

/// A command as it would be typed, but masked.
pub fn shown(words: &[String]) -> String {
    shown_with(words, words)
}

/// The same for a command that we made of the `users` words and of our own. In a test's name, `a=b` is no assignment.
pub fn shown_with(words: &[String], users: &[String]) -> String {
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=./:,+@".contains(c))
    };
    let quote = |word: Masked| match shlex::try_quote(&word) {
        Ok(quoted) if !is_plain(&word.replace(MASK, "x")) => quoted.into_owned(),
        _ => word.to_string(),
    };
    let masked: HashMap<&String, Masked> = users.iter().zip(masked_words(users)).collect();
    let mask = |word: &String| masked.get(word).cloned().unwrap_or_else(|| Masked::new(word));
    Vec::from_iter(words.iter().map(mask).map(quote)).join(" ")
}

pub fn endless(runner: &str, flag: &str) -> Error {
    Error::new(
        format!("{runner} would never end, because of `{flag}`"),
        "Leave that out, so that the tests run once.",
    )
}

pub fn no_results(words: &[String]) -> Problem {
    let advice = runners::advice_on_reports(words)
        .unwrap_or("give --report with the path of a report that it writes");
    let limit = if cfg!(unix) {
        ""
    } else {
        " (on Windows, only those with a hook in Node, Python or Ruby are met behind a script)"
    };
    let message = format!(
        "the command started no runner that mcp-qa knows{limit}, so only its exit code counts. If it failed, \
         or took its tasks from a cache, it may not have got to one. Otherwise, for a result for each test, {advice}"
    );
    Problem::new(Code::NoResults, message)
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
