//! What a harness adds to a test's description: a directive, a duration or an exit status.

use foldhash::HashMap;

use crate::formats::values::{self, is_among};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Directive {
    Skip,
    Todo,
}

/// What follows a `#` in a test point.
pub enum Remark<'a> {
    /// With its reason.
    Directive(Directive, &'a str),
    Seconds(Option<f64>),
    /// How the test's process ended.
    Ending,
    /// It is no part of the name, and says nothing that is kept.
    Aside,
}

impl<'a> Remark<'a> {
    /// `None` for what may be part of a name, as in `issue #12`.
    pub fn parse(after_hash: &'a str, is_ok: bool) -> Option<Self> {
        let whole = after_hash.split('#').next().unwrap_or(after_hash).trim();
        let first_word = whole.split([' ', ':']).next().unwrap_or(whole);
        if let Some((directive, reason)) = directive(after_hash, is_ok) {
            Some(Self::Directive(directive, reason))
        } else if let Some(time) = first_word.strip_prefix("time=") {
            Some(Self::Seconds(duration(time).or_else(|| values::seconds(time))))
        } else if let Some(seconds) = duration(whole.trim_matches(['(', ')'])) {
            Some(Self::Seconds(Some(seconds)))
        } else if is_exit_status(whole) || ["TIMEOUT", "ERROR"].contains(&first_word) {
            Some(Self::Ending)
        } else {
            // The kernel's and testem's words for a to-do that passed, and bats's for a time-out.
            (first_word == "XPASS" || whole == "bonus" || whole.starts_with("timeout after "))
                .then_some(Self::Aside)
        }
    }
}

/// A directive lets a `not ok` through, so there it must be unlike any words of a name.
fn directive(after_hash: &str, is_ok: bool) -> Option<(Directive, &str)> {
    let text = after_hash.trim_start();
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    // `#skip()` and `#todo-list` are names.
    let stands_apart = text.len() < after_hash.len();
    let is_whole = rest.is_empty() || rest.starts_with([' ', '\t', ':']);
    let has_suffix = stands_apart && rest.starts_with(['(', '[', ':']);
    // The `#` stands within a name's quotes.
    if !is_ok && !is_whole && rest.matches('"').count() % 2 == 1 {
        return None;
    }
    let may_be_loose = is_ok && stands_apart;
    let is_plain = is_whole || has_suffix || may_be_loose;
    let directive = match &*word.to_ascii_lowercase() {
        "todo" if is_plain => Directive::Todo,
        "skip" | "skipped" if is_plain => Directive::Skip,
        "skipping" if has_suffix => Directive::Skip,
        "xfail" if stands_apart && is_whole && (is_ok || word == "XFAIL") => Directive::Todo,
        "pending" | "ignored" | "disabled" if may_be_loose && (rest.is_empty() || has_suffix) => {
            Directive::Skip
        }
        other if may_be_loose && other.starts_with("skip") => Directive::Skip,
        _ => return None,
    };
    Some((directive, rest.trim_start_matches([':', ',', ';', '!']).trim()))
}

/// The seconds in `41 ms`, `took 1.5s` or `time: 2ms`.
pub fn duration(text: &str) -> Option<f64> {
    let (label, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let label = label.trim_end_matches([' ', ':', '=', '<']);
    if !is_among(label, &["", "in", "took", "time", "duration", "elapsed"]) {
        return None;
    }
    let (number, unit) = rest.split_at(rest.find(char::is_alphabetic)?);
    let per_second = match unit {
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "ms" | "msec" | "milliseconds" => 1e3,
        "us" | "µs" | "μs" => 1e6,
        "ns" => 1e9,
        _ => return None,
    };
    values::checked_seconds(number.trim_end().replace(',', ".").parse::<f64>().ok()? / per_second)
}

/// Such as `exit=1`, `exited with status 2` or `killed by signal 9`.
fn is_exit_status(text: &str) -> bool {
    let mut words = text.split([' ', ':', '=', '_']).filter(|word| !word.is_empty());
    let firsts = ["exit", "exited", "exitcode", "rc", "signal", "killed", "terminated"];
    words.next().is_some_and(|first| is_among(first, &firsts))
        && words.next_back().is_some_and(|last| last.parse::<i64>().is_ok())
        && words.all(|word| is_among(word, &["with", "by", "exit", "code", "status", "signal"]))
}

/// testem's `Chrome 131.0 - [41 ms] - sorts`, as the text ahead of the time, the time, and the rest.
pub fn split_at_time(description: &str) -> Option<(&str, f64, &str)> {
    if !description.contains(']') {
        return None;
    }
    let (start, name) = description.split_once("] - ")?;
    let (launcher, time) = start.rsplit_once('[')?;
    (launcher.is_empty() || launcher.ends_with(" - ")).then_some((launcher, duration(time)?, name))
}

/// `name` without the durations and the exit status at its end, as in `pays (12ms)` or
/// `pays.sh - exit status 1`, and that status.
pub fn split_measures(mut name: &str) -> (&str, &str) {
    let mut status = "";
    while let Some((start, end)) = last_piece(name).filter(|(start, _)| !start.is_empty()) {
        if !end.split(", ").all(|piece| duration(piece).is_some() || is_exit_status(piece)) {
            break;
        }
        status = end.split(", ").find(|piece| is_exit_status(piece)).unwrap_or(status);
        name = start.trim_end();
    }
    (name, status)
}

fn last_piece(name: &str) -> Option<(&str, &str)> {
    /// No measure is longer, and this keeps the search short.
    const LONGEST: usize = 48;
    let from = name.floor_char_boundary(name.len().saturating_sub(LONGEST));
    let (end, separators): (_, &[_]) = match name[from..].strip_suffix([')', ']']) {
        Some(inside) => (inside, &[" (", " ["]),
        None => (&name[from..], &[" - ", ": ", ", "]),
    };
    let ends_in_number =
        end.bytes().rev().take(" milliseconds".len() + 1).any(|byte| byte.is_ascii_digit());
    if !ends_in_number || !end.contains(' ') {
        return None;
    }
    let (start, piece) = separators.iter().find_map(|separator| end.rsplit_once(separator))?;
    Some((&name[..from + start.len()], piece))
}

/// How long each of a report's `names` is without its measures, which change from run to run. Where
/// only they tell two names of one parent apart, as in `waits (1s)` and `waits (5s)`, they are
/// parameters, and stay.
pub fn steady_lengths<'a>(names: impl Iterator<Item = (usize, &'a str)> + Clone) -> Vec<usize> {
    let mut lengths = Vec::from_iter(names.clone().map(|(_, name)| split_measures(name).0.len()));
    if names.clone().zip(&lengths).all(|((_, name), length)| name.len() == *length) {
        return lengths;
    }
    let mut only_spelling: HashMap<_, Option<&str>> = HashMap::default();
    for ((parent, name), length) in names.clone().zip(&lengths) {
        let known = only_spelling.entry((parent, &name[..*length])).or_insert(Some(name));
        known.take_if(|known| *known != name);
    }
    for ((parent, name), length) in names.zip(&mut lengths) {
        if only_spelling[&(parent, &name[..*length])].is_none() {
            *length = name.len();
        }
    }
    lengths
}
