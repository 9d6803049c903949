//! The many spellings of times, dates, counts and statuses.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::rfc2822;
use jiff::tz::Offset;

use crate::model::Outcome;
use crate::runners::clean;
use crate::text::{Masked, any_byte, may_need_cleaning};

/// No test takes a year: such a time is in another unit, or a clock's error.
const LONGEST_TIME: f64 = 365.0 * 86_400.0;

#[inline]
pub fn seconds(raw: &str) -> Option<f64> {
    checked_seconds(short_decimal(raw).or_else(|| raw.parse().ok()).or_else(|| localised(raw))?)
}

/// Reads a time such as `0.025`, as nearly every case has one. With so few digits, both numbers of the
/// division are exact, and so it gives just what `parse` would.
#[inline]
fn short_decimal(raw: &str) -> Option<f64> {
    let (mut digits, mut divisor) = (0_u64, 0_u64);
    for byte in Some(raw).filter(|raw| (2..16).contains(&raw.len()))?.bytes() {
        match byte {
            b'0'..=b'9' => (digits, divisor) = (digits * 10 + u64::from(byte - b'0'), divisor * 10),
            b'.' if divisor == 0 => divisor = 1,
            _ => return None,
        }
    }
    Some(digits as f64 / divisor.max(1) as f64)
}

/// Reads `0,250`, `2,045.5` and `2 045,5`: the last mark is the decimal one, unless it repeats.
#[cold]
fn localised(raw: &str) -> Option<f64> {
    let raw = raw.trim().trim_end_matches('s');
    let decimal = raw.rfind([',', '.']);
    let decimal = decimal.filter(|&at| !raw[..at].contains(&raw[at..=at]));
    let plain = raw.char_indices().filter_map(|(at, character)| match character {
        _ if Some(at) == decimal => Some('.'),
        ',' | '.' | '\'' => None,
        _ => Some(character).filter(|c| !c.is_whitespace()),
    });
    plain.collect::<String>().parse().ok()
}

pub fn milliseconds(raw: &str) -> Option<f64> {
    let number: f64 = raw.parse().ok().or_else(|| localised(raw))?;
    checked_seconds(number / 1000.0)
}

pub fn checked_seconds(number: f64) -> Option<f64> {
    (0.0..=LONGEST_TIME).contains(&number).then_some(f64::abs(number))
}

/// A sum of times stays unknown until one of them is known.
#[inline]
pub fn add_seconds(sum: &mut Option<f64>, seconds: Option<f64>) {
    if let Some(seconds) = seconds {
        *sum.get_or_insert(0.0) += seconds;
    }
}

pub fn seconds_between(start: Option<Timestamp>, end: Option<Timestamp>) -> Option<f64> {
    checked_seconds(end?.duration_since(start?).as_secs_f64())
}

/// The older .NET formats give the date and the time of day apart.
pub fn start_time(
    whole: Option<&str>,
    date: Option<&str>,
    time: Option<&str>,
) -> Option<Timestamp> {
    whole.map_or_else(|| timestamp(&format!("{}T{}", date?, time?)), timestamp)
}

/// A time without an offset is taken as UTC. The epoch is a runner's way to say "unknown".
pub fn timestamp(raw: &str) -> Option<Timestamp> {
    let text = raw.trim().trim_end_matches(" UTC").replacen("T ", "T", 1);
    let civil = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let mail = || rfc2822::DateTimeParser::new().parse_timestamp(&text).ok();
    // JavaScript's `Mon Mar 02 2026 13:00:00 GMT+0100 (Central European Time)`.
    let script =
        || Timestamp::strptime("%a %b %d %Y %H:%M:%S GMT%z", text.split(" (").next()?).ok();
    let time = since_epoch(&text)
        .or_else(|| text.parse().ok())
        .or_else(civil)
        .or_else(mail)
        .or_else(script)?;
    (time.as_second() > 2 * 86_400).then_some(time)
}

/// Seconds since 1970, or a finer unit. Only one unit gives a date between 2001 and 2096.
fn since_epoch(text: &str) -> Option<Timestamp> {
    let number: f64 = text.parse().ok()?;
    let mut in_seconds = [1.0, 1e3, 1e6, 1e9].into_iter().map(|unit| number / unit);
    let seconds = in_seconds.find(|seconds| (1e9..4e9).contains(seconds))?;
    Timestamp::from_millisecond((seconds * 1e3).round() as i64).ok()
}

/// A header's count. One too large to hold is still more than any report shows.
pub fn count(raw: Option<&str>) -> Option<usize> {
    let raw = raw?;
    let number: f64 = raw.parse().or_else(|_| raw.trim().replace(',', "").parse()).ok()?;
    (number >= 0.0).then_some(number as usize)
}

/// A name from a format that is not XML: cleaned, trimmed and on one line.
#[inline]
pub fn label(text: &str) -> Cow<'_, str> {
    let is_plain = !any_byte(text.as_bytes(), |byte| may_need_cleaning(byte) | (byte < b' '));
    if is_plain && text.trim_ascii().len() == text.len() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(clean(text).trim_ascii().replace(['\n', '\t'], " "))
}

/// Whether `word` is one of the `known`, in any letter case.
pub fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// What a `status` or `result` attribute says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Ended(Outcome),
    /// Something stopped the test, and probably those after it too.
    Stopped,
    Unknown,
}

pub fn status(word: &str) -> Status {
    let letters = word.chars().filter(|c| !matches!(c, ' ' | '_' | '-'));
    Status::Ended(match &*letters.collect::<String>().to_ascii_lowercase() {
        "" | "0" | "run" | "completed" | "complete" | "pass" | "passed" | "ok" | "success"
        | "successful" | "succeeded" => Outcome::Passed,
        "failed" | "fail" | "failure" | "failing" | "notok" => Outcome::Failed,
        "error" | "errored" | "broken" | "crash" | "crashed" | "timeout" | "timedout" | "fatal"
        | "panic" | "panicked" | "hookerror" => Outcome::Errored,
        "notrun" | "disabled" | "skipped" | "skip" | "suppressed" | "ignored" | "pending"
        | "untested" | "notexecuted" | "filtered" | "excluded" | "deselected" => Outcome::Skipped,
        "aborted" | "abort" | "cancelled" | "canceled" | "interrupted" | "killed"
        | "terminated" => {
            return Status::Stopped;
        }
        _ => return Status::Unknown,
    })
}

/// The file name of a .NET assembly, and its folders from that of its target framework on:
/// `Shop.dll` and `net8.0/linux-x64` for `bin/Debug/net8.0/linux-x64/Shop.dll`.
/// It is masked first, since a piece of a secret would no longer be known for one.
pub fn assembly_path(path: &Masked) -> (&str, Option<String>) {
    // The artifacts layout has `debug_net8.0`.
    let names_framework = |folder: &str| {
        let versions = ["net", "netcoreapp", "netstandard"]
            .into_iter()
            .flat_map(|start| folder.split('_').filter_map(move |word| word.strip_prefix(start)));
        versions.filter_map(|version| version.bytes().next()).any(|first| first.is_ascii_digit())
    };
    let mut parts = path.rsplit(['/', '\\']);
    let file = parts.next().unwrap_or(path);
    // Only a runtime's folder and `publish` come between the two.
    let mut folders: Vec<&str> = parts.take(3).collect();
    folders.reverse();
    let first = folders.iter().rposition(|folder| names_framework(folder));
    (file, first.map(|first| folders[first..].join("/")))
}

/// The suite of an assembly's tests. Its target frameworks share their ids, and only this tells them
/// apart. `framework` stands in for a path that names none.
pub fn assembly_suite(path: &str, framework: &str) -> String {
    let path = Masked::new(path);
    let (file, folders) = assembly_path(&path);
    match folders.as_deref().unwrap_or(framework) {
        "" => file.to_owned(),
        framework => format!("{file} > {framework}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_in_every_spelling() {
        for (raw, value) in [
            ("0,250", 0.25),
            ("2,045.5", 2045.5),
            ("2.045,5", 2045.5),
            ("2\u{a0}045,5", 2045.5),
            ("1,234,567", 1_234_567.0),
            ("1.7e-05", 0.000_017),
            (" 3. ", 3.0),
            ("0.5s", 0.5),
            ("-0.000", 0.0),
        ] {
            assert_eq!(seconds(raw), Some(value), "{raw}");
        }
        for absurd in ["", "NaN", "inf", "-1", "1e300", "soon"] {
            assert_eq!(seconds(absurd), None, "{absurd}");
        }
    }

    #[test]
    fn a_short_decimal_is_what_parse_gives() {
        for step in 0..20_000_u64 {
            let digits = (step * step * 249_989).to_string();
            let (whole, fraction) = digits.split_at(step as usize % (digits.len() + 1));
            let raw = format!("{whole}.{fraction}");
            assert_eq!(short_decimal(&raw), raw.parse().ok(), "{raw}");
        }
        assert_eq!([".", "..", "1.2.3", "1e3"].map(short_decimal), [None; 4]);
    }

    #[test]
    fn timestamps_in_every_spelling() {
        let noon = "2026-03-02T12:00:00Z".parse().ok();
        for raw in [
            "2026-03-02T12:00:00",
            "2026-03-02T07:00:00.000-05:00",
            "2026-03-02 12:00:00Z",
            "2026-03-02T 12:00:00",
            "2026-03-02T12:00:00 UTC",
            "Mon, 02 Mar 2026 12:00:00 GMT",
            "Mon Mar 02 2026 13:00:00 GMT+0100 (Central European Standard Time)",
            "Mon Mar 02 2026 07:00:00 GMT-0500",
            "1772452800",
            "1772452800.0",
            "1772452800000",
        ] {
            assert_eq!(timestamp(raw), noon, "{raw}");
        }
        assert_eq!(timestamp("1970-01-01T00:00:00"), None);
    }
}
