//! The wording about successive runs.

use super::lists::{breakdown, owners};
use crate::analysis::Class;
use crate::answer::{
    ExplainAnswer, ExplainedFailure, ExplainedRun, FlakyAnswer, FlakyTest, RunMention, Summary,
};
use crate::text::count;

pub fn flaky_source(answer: &FlakyAnswer) -> String {
    let mut text = match &answer.runs[..] {
        [first, .., last] => format!(
            "Read {} runs in order of {}, from {} to {}.",
            answer.runs_analyzed, answer.order, first.label, last.label
        ),
        [only] => format!("Read 1 run, {}.", only.label),
        [] => String::new(),
    };
    match answer.runs.iter().filter(|run| run.outage).count() {
        0 => {}
        outages => text += &format!(" Set {} aside.", count(outages, "outage run")),
    }
    text
}

pub fn classes(summary: &Summary) -> String {
    format!("{}{}", count(summary.tests(), "test"), breakdown(&class_counts(summary)))
}

fn class_counts(summary: &Summary) -> [(usize, &'static str); 7] {
    [
        (summary.regressed, "regressed"),
        (summary.broken, "broken"),
        (summary.new_failure, "newly failing"),
        (summary.flaky, "flaky"),
        (summary.recovered, "recovered"),
        (summary.insufficient_data, "with too few runs"),
        (summary.stable, "stable"),
    ]
}

/// The tests worth a row: those that never failed are left to the count.
pub fn notable(answer: &FlakyAnswer, all: bool) -> Vec<&FlakyTest> {
    let is_quiet = |test: &FlakyTest| match test.classification {
        Class::InsufficientData => test.failure_count == 0,
        class => class == Class::Stable,
    };
    answer.tests.iter().filter(|test| all || answer.is_filtered || !is_quiet(test)).collect()
}

/// A run by its day and commit, as far as they are known.
pub fn run(run: &RunMention) -> String {
    let day = run.timestamp.as_ref().map(|time| format!("{time:.10}"));
    match (day, &run.commit) {
        (Some(day), Some(commit)) => format!("{day} ({commit:.8})"),
        (Some(day), None) if run.is_recorded => day,
        (Some(day), None) => format!("{day} ({})", run.source),
        (None, _) => run.source.to_string(),
    }
}

/// "Failing since …". Trouble that is there in the test's first run may be older than the history.
pub fn since(
    class: Class,
    since: Option<&RunMention>,
    last_pass: Option<&RunMention>,
) -> Option<String> {
    let what = match class {
        Class::Flaky => "Flaky since",
        Class::Recovered => "Failed from",
        _ => "Failing since",
    };
    Some(format!("{what} {}{}", run(since?), if last_pass.is_none() { " or earlier" } else { "" }))
}

/// Where a test lies, who owns it, and when its trouble began.
pub fn background(answer: &ExplainAnswer) -> Vec<String> {
    let owned = owners(&answer.owners).map(|owners| format!(", owned by {owners}"));
    let file = answer.file.as_ref().map(|file| format!("In {file}{}", owned.unwrap_or_default()));
    let since = since(answer.classification, answer.since.as_ref(), answer.last_pass.as_ref());
    file.into_iter().chain(since).map(|note| note + ".").collect()
}

/// The runs in which a test failed in this way.
pub fn runs_of(way: &ExplainedFailure) -> String {
    count(way.count, if way.outage { "outage run" } else { "run" })
}

pub fn run_outcome(run: &ExplainedRun) -> String {
    let note = if run.outage {
        " (outage)"
    } else if run.excuse.is_some() {
        " (excused)"
    } else if let Some(finding) = run.finding {
        return format!("{} ({})", run.outcome, finding.to_string().replace('_', " "));
    } else {
        ""
    };
    format!("{}{note}", run.outcome)
}
