//! What a runner wrote about a failure, to a fault with its cause and its signatures.
//!
//! The cause is in the message, or else in the failure's text, or else in the test's output.

use crate::model::{Attempt, Case, Fault, Signature};
use crate::runners;
use crate::text::{Masked, short_line};

/// How much of a cause is shown. Its signature is of the whole.
const LONGEST_CAUSE: usize = 500;
/// How many of the last lines of a test's output stand for its cause, and how many are shown.
const OUTPUT_LINES: usize = 30;
const SHOWN_OUTPUT_LINES: usize = 5;
/// Messages of any runner that say no more than that the test failed.
const VAGUE_MESSAGES: [&str; 7] =
    ["error", "exception", "fail", "failed", "failure", "test failed", "assertion failed"];

/// Signatures are made from the text as the runner wrote it, so they do not depend on what is masked.
pub fn fault(is_skip: bool, kind: &str, message: Masked, details: Masked, test: &str) -> Fault {
    let kind = Masked::prose(kind).map(short_line);
    let has_placeholder = !is_skip && is_placeholder(message.original());
    let hides_cause = !has_placeholder && !is_skip && hides_cause(message.original());
    let mut words = Masked::derive([&message, &details], |[message, details]| match () {
        _ if has_placeholder => lines_before_trace(details, test).join("\n"),
        _ if is_skip => String::new(),
        _ => {
            cause_in_text(message, hides_cause || is_incomplete(message), details, test).join("\n")
        }
    });
    let has_no_complaint = (!has_placeholder || words.is_empty())
        && runners::all().any(|runner| (runner.may_only_echo_subtests)(message.original()));
    let lacks_cause = match has_placeholder {
        true => words.original().lines().all(is_filler),
        false => hides_cause && words.is_empty(),
    };
    if has_placeholder && message.is_empty() && details.is_empty() {
        words.clone_from(&kind);
    }
    let message = match message.is_empty() {
        true => {
            details.map(|text| text.lines().next().unwrap_or("").trim_end().into()).clipped(1 << 10)
        }
        false => message,
    };
    let signature =
        match if has_placeholder && !words.is_empty() { &words } else { &message }.original() {
            // A bare number, such as an index, would match any other.
            text if !text.contains(char::is_alphabetic) => {
                Signature::of(&format!("{} {text}", kind.original()))
            }
            text => Signature::of(text),
        };
    let cause_signature = match has_placeholder || is_skip {
        true => None,
        false => Signature::of(words.original()).or_else(|| without_digits(message.original())),
    };
    if has_placeholder {
        // Only for show: the frames ahead of these lines are part of the signature.
        words = words.map(marked_errors);
    }
    Fault {
        is_skip,
        kind_signature: Signature::of_kind(kind.original()),
        kind,
        signature,
        cause_signature: cause_signature.or(signature).or(Some(Signature::NO_CAUSE)),
        cause_in_body: match words.original() == message.original() {
            true => Masked::default(),
            false => words.clipped(LONGEST_CAUSE),
        },
        cause_in_output: Masked::default(),
        lacks_cause,
        message,
        details,
        has_no_complaint,
    }
}

/// Whether a case failed, and only its output can say why.
pub fn needs_output(case: &Case) -> bool {
    let gives_no_cause =
        |fault: &Fault| fault.is_skip || fault.lacks_cause && fault.cause_in_output.is_empty();
    case.is_red()
        && case.attempts().first().is_some_and(|own| own.faults.iter().all(gives_no_cause))
}

/// Lets the ends of its standard output and standard error stand for the cause of `case`.
pub fn explain_case(case: &mut Case, streams: &[Masked; 2], test: &str) {
    let Some(Attempt { faults, .. }) = case.full_result_mut().attempts.first_mut() else { return };
    if faults.iter().all(|fault| fault.is_skip) {
        let mut unstated = Fault { lacks_cause: true, ..Fault::default() };
        explain_fault(&mut unstated, streams, test);
        faults.extend(unstated.cause_signature.is_some().then_some(unstated));
    }
    faults
        .iter_mut()
        .filter(|fault| !fault.is_skip)
        .for_each(|fault| explain_fault(fault, streams, test));
}

pub fn explain_fault(fault: &mut Fault, streams: &[Masked; 2], test: &str) {
    let lines = Masked::derive(streams.each_ref(), |streams| {
        let ends = streams.map(|stream| {
            let lines = stream.lines().map(str::trim);
            let lines: Vec<_> =
                lines.filter(|line| !is_boilerplate(line, test) && !is_filler(line)).collect();
            last(&lines, OUTPUT_LINES).to_vec()
        });
        ends.concat().join("\n")
    });
    let Some(signature) = Signature::of(lines.original()) else { return };
    let shown = |lines: &str| last(&Vec::from_iter(lines.lines()), SHOWN_OUTPUT_LINES).join("\n");
    fault.cause_in_output = lines.map(shown).clipped(LONGEST_CAUSE);
    fault.cause_signature = Some(signature);
    fault.has_no_complaint = false;
}

/// The lines of `details` up to the first stack frame, if they say more than the message does.
fn cause_in_text<'t>(
    message: &str,
    hides_cause: bool,
    details: &'t str,
    test: &str,
) -> Vec<&'t str> {
    if message.contains('\n') {
        return Vec::new();
    }
    let lines = details.lines().map(str::trim).filter(|line| !line.is_empty() && !is_filler(line));
    let mut lines = lines.take_while(|line| !ends_cause(line, test)).peekable();
    // A type may come ahead of the message, as in `Error: expect(received).toBe(expected)`.
    let is_message = |line: &&str| {
        line.strip_suffix(message).is_some_and(|before| {
            before.is_empty() || before.ends_with(": ") && !before.contains('(')
        })
    };
    if !hides_cause && !lines.peek().is_some_and(is_message) {
        return Vec::new();
    }
    let mut lines: Vec<_> = lines.collect();
    if hides_cause && lines.is_empty() {
        // Python gives the frames first, and the cause last.
        lines = lines_before_trace(details, test);
        lines.retain(|line| !is_filler(line));
    }
    let only_repeats_message = matches!(lines[..], [only] if only == message || !hides_cause);
    if only_repeats_message { Vec::new() } else { lines }
}

/// A signature masks each word that holds a digit. Where that would leave nothing, as of
/// `org/slf4j/Logger`, only the digits are left out.
fn without_digits(message: &str) -> Option<Signature> {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_all_masked = message.split_whitespace().all(|word| word.contains(is_digit));
    (is_all_masked && message.contains(char::is_alphabetic))
        .then(|| Signature::of(&message.replace(is_digit, "")))?
}

fn lines_before_trace<'t>(details: &'t str, test: &str) -> Vec<&'t str> {
    let lines = details.lines().map(str::trim);
    let lines = lines.take_while(|line| !runners::all().any(|runner| (runner.starts_trace)(line)));
    lines.filter(|line| !is_boilerplate(line, test)).collect()
}

/// The lines that the runner marks as the error, or all of `text` if it marks none.
fn marked_errors(text: &str) -> String {
    let marked = |line| runners::all().find_map(|runner| (runner.marked_error)(line));
    let lines = Vec::from_iter(text.lines().filter_map(marked));
    if lines.is_empty() { text.into() } else { lines.join("\n") }
}

fn last<T>(items: &[T], most: usize) -> &[T] {
    &items[items.len().saturating_sub(most)..]
}

fn is_placeholder(message: &str) -> bool {
    message.is_empty() || runners::all().any(|runner| (runner.is_placeholder)(message))
}

fn hides_cause(message: &str) -> bool {
    VAGUE_MESSAGES
        .iter()
        .any(|words| words.eq_ignore_ascii_case(message.trim_end_matches(['.', '!'])))
        || runners::all().any(|runner| (runner.hides_cause)(message))
}

/// A message that is cut short, or is only a type such as `AssertionError`.
fn is_incomplete(message: &str) -> bool {
    let is_type =
        !message.contains(' ') && ["Error", "Exception"].iter().any(|end| message.ends_with(end));
    is_type || message.ends_with("...")
}

fn is_boilerplate(line: &str, test: &str) -> bool {
    line.is_empty() || runners::all().any(|runner| (runner.is_boilerplate)(line, test))
}

fn is_filler(line: &str) -> bool {
    runners::all().any(|runner| (runner.is_filler)(line))
}

fn ends_cause(line: &str, test: &str) -> bool {
    is_boilerplate(line, test)
        || runners::all().any(|r| {
            (r.starts_trace)(line) || (r.quotes_source)(line) || (r.frame)(line, "").is_some()
        })
}
