//! The wording that all formats for people share. None of it is escaped yet.

mod history;
mod lists;

use std::path::Path;

pub use history::{background, classes, flaky_source, notable, run, run_outcome, runs_of, since};
pub use lists::owners;

use self::lists::breakdown;
use crate::analysis::{Class, Letters, group_by};
use crate::answer::{GateAnswer, ParseAnswer, ReadAs, RecordAnswer, SplitAnswer, Test, Totals};
use crate::model::{Level, Outcome};
use crate::policy::Status;
use crate::text::{clip, count};

/// A verdict names no more.
const MOST_GROUNDS: usize = 2;
/// How many of the newest runs a strip shows.
const STRIP: usize = 20;
/// How much of a failure's text Markdown and the page show.
pub const LONGEST_MESSAGE: usize = 600;
pub const LONGEST_DETAILS: usize = 20 << 10;

const LEGEND: &str = ". passed   R passed on retry   F failed   s skipped   - absent";

/// "5 tests: 4 passed, 1 failed in 1.2s". Zeros are left out.
pub fn totals(totals: Totals, seconds: Option<f64>) -> String {
    let passed = match totals.retried {
        0 => "passed".to_owned(),
        retried => format!("passed ({retried} on retry)"),
    };
    let counts = [
        (totals.passed, &*passed),
        (totals.failed, "failed"),
        (totals.errored, "errored"),
        (totals.skipped, "skipped"),
    ];
    let time = seconds.map(|seconds| format!(" in {}", duration(seconds))).unwrap_or_default();
    format!("{}{}{time}", count(totals.tests, "test"), breakdown(&counts))
}

pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match seconds {
        ..0.9995 => format!("{:.0}ms", seconds * 1000.0),
        ..59.95 => format!("{seconds:.1}s"),
        ..3599.5 => format!("{}m {:02}s", whole / 60, whole % 60),
        _ => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
    }
}

/// The newest runs of a history, in marks that make the failures stand out without colour.
pub fn strip(history: &str) -> String {
    let recent = &history[history.len().saturating_sub(STRIP)..];
    let cut = if recent.len() < history.len() { "…" } else { "" };
    let marks = recent.chars().map(|letter| match letter {
        'P' => '.',
        'S' => 's',
        Letters::EXCUSED => 'F',
        _ if Letters::IN_OUTAGE.contains(&letter) => 'o',
        _ => letter,
    });
    cut.chars().chain(marks).collect()
}

/// What the marks in the strips of these `histories` mean.
pub fn legend<'a>(mut histories: impl Iterator<Item = &'a str>) -> String {
    let has_outage = histories.any(|history| strip(history).contains('o'));
    format!("{LEGEND}{}", if has_outage { "   o failed in an outage" } else { "" })
}

pub fn location(test: &Test) -> Option<String> {
    file_and_line(test.file.as_deref(), test.line)
}

/// Where a test failed, whether that was an error, and the `kind` of its failure.
pub fn facts(test: &Test, kind: Option<&str>) -> Vec<String> {
    let errored = (test.outcome == Outcome::Errored).then_some("error");
    location(test).into_iter().chain(errored.into_iter().chain(kind).map(Into::into)).collect()
}

pub fn file_and_line(file: Option<&str>, line: Option<u32>) -> Option<String> {
    Some(format!("{}{}", file?, line.map(|line| format!(":{line}")).unwrap_or_default()))
}

pub fn owned_by(test: &Test) -> Option<String> {
    Some(format!("Owned by {}", owners(test.owners.as_ref()?)?))
}

pub fn class(class: Class) -> String {
    class.to_string().replace('_', " ")
}

/// For a subtest whose parents are counted, but not shown.
pub fn parents(test: &Test) -> Option<String> {
    match test.failed_parents {
        0 => None,
        1 => Some("Its parent test fails with it.".into()),
        parents => Some(format!("Its {parents} parent tests fail with it.")),
    }
}

/// What is folded away below a message: details that say more, or else the message if it was cut.
pub fn folded_text<'a>(message: &'a str, details: Option<&'a str>) -> Option<&'a str> {
    let details = details.filter(|details| *details != message);
    details.or((message.len() > LONGEST_MESSAGE).then_some(message))
}

/// Their messages may differ in their numbers, so this claims no common cause.
pub fn failed_alike(total: usize) -> String {
    format!("{total} tests failed alike")
}

pub fn more(hidden: usize) -> String {
    format!("… and {hidden} more (--limit shows more)")
}

fn one_run(run: &str, reports: usize) -> String {
    match reports {
        0 => format!("Found no report at {run}"),
        1 => format!("Read {run} as one run"),
        _ => format!("Read {run} as one run of {}", count(reports, "report")),
    }
}

pub fn parse_source(answer: &ParseAnswer) -> String {
    format!("{}.", one_run(&answer.run_label, answer.reports))
}

/// How the gate read its paths, and with what else.
pub fn gate_source(answer: &GateAnswer) -> String {
    let (command, reruns) = (
        clip(&answer.run, 200),
        count(answer.attempts.saturating_sub(answer.invocations.max(1)), "rerun"),
    );
    let source = match (answer.attempts, answer.invocations) {
        (0, _) => one_run(&answer.run_label, answer.reports),
        (_, 0 | 1) => format!("Ran {command}, with {reruns}"),
        (_, runners) => format!("Ran {command}, which started {runners} runners, with {reruns}"),
    };
    let mut text = match (answer.read_as, answer.runs_analyzed) {
        (ReadAs::Runs, runs) => {
            format!(
                "Read {} and judged the latest, {}",
                count(runs, "successive run"),
                answer.run_label
            )
        }
        (ReadAs::OneRun, 0 | 1) => source,
        (ReadAs::OneRun, runs) => {
            let joint = if answer.attempts == 0 { ", with" } else { " and" };
            format!("{source}{joint} {} as history", count(runs - 1, "earlier run"))
        }
    };
    if let Some(baseline) = &answer.baseline_label {
        text += &format!(", against {baseline}");
    }
    if let Some(config) = &answer.config {
        text += &format!(", using {config}");
    }
    let folder = answer.recorded.as_deref().and_then(|file| Path::new(file).parent());
    text + "."
        + &folder.map(|folder| format!(" Recorded it in {}.", folder.display())).unwrap_or_default()
}

/// What fails the gate, or else what it let through.
pub fn gate_grounds(answer: &GateAnswer) -> String {
    let rules = answer.checks.iter().filter(|check| check.status == Status::Fail);
    let denials = answer.problems.iter().filter(|problem| problem.level == Level::Deny);
    let rules = rules.map(|check| check.words.to_string());
    let mut grounds =
        Vec::from_iter(rules.chain(denials.map(|problem| problem.code.plain_words())));
    grounds.dedup();
    if grounds.len() > MOST_GROUNDS {
        grounds.splice(MOST_GROUNDS.., [format!("and {} more", grounds.len() - MOST_GROUNDS)]);
    }
    if grounds.is_empty() {
        grounds.push("every rule holds".into());
        let passed_with = [(answer.excused.len(), "excused"), (answer.failures.len(), "tolerated")];
        let passed_with = passed_with.into_iter().filter(|(n, _)| *n > 0);
        grounds.extend(passed_with.map(|(n, how)| format!("{} {how}", count(n, "failure"))));
    }
    grounds.join("; ")
}

/// The sentences that three or more of the `tests` have, each with how many do.
pub fn shared_reasons<'a>(tests: impl Iterator<Item = &'a Test>) -> Vec<(&'a str, usize)> {
    let same = group_by(tests.filter_map(|test| test.reason.as_deref()), |reason| *reason);
    same.into_iter().filter(|same| same.len() >= 3).map(|same| (same[0], same.len())).collect()
}

pub fn said_once((reason, tests): (&str, usize)) -> String {
    format!("For each of {tests} tests above: {reason}")
}

pub fn split(answer: &SplitAnswer) -> String {
    let units = answer.shards.iter().map(|shard| shard.units.len()).sum();
    let longest = answer.shards.iter().map(|shard| shard.seconds).fold(0.0, f64::max);
    let time = if longest > 0.0 {
        format!(", of which the longest takes {}", duration(longest))
    } else {
        String::new()
    };
    format!("{} in {}{time}", count(units, "unit"), count(answer.shards.len(), "shard"))
}

pub fn recorded(answer: &RecordAnswer) -> Vec<String> {
    let build =
        answer.run_id.as_ref().map(|id| format!("{id}, attempt {}", answer.attempt.unwrap_or(1)));
    let facts = [
        ("commit", &answer.commit),
        ("branch", &answer.branch),
        ("variant", &answer.variant),
        ("build", &build),
    ];
    let facts: Vec<_> = facts
        .iter()
        .filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?)))
        .collect();
    let mut lines = vec![
        format!("{} {}", if answer.added { "Recorded" } else { "Already recorded:" }, answer.file),
        totals(answer.totals, None),
    ];
    lines.extend((!facts.is_empty()).then(|| format!("From {}", facts.join(", "))));
    lines.extend(
        (!answer.removed.is_empty())
            .then(|| format!("Removed {}", count(answer.removed.len(), "older recording"))),
    );
    lines
}
