//! Format version 1. Every later release must open these files, so nothing here may change in
//! meaning: a new format gets a new module.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::FORMAT;
use crate::model::{
    self, Attempt, Case, CiRun, Code, Ids, Level, Location, Named, Outcome, Run, RunInfo, Runner,
    Scope, Signature,
};
use crate::text::clip;

pub const VERSION: u64 = 1;
const LONGEST_MESSAGE: usize = 300;

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Recording<'a> {
    format: String,
    version: u64,
    key: String,
    content: String,
    started: Timestamp,
    recorded: Timestamp,
    commit: Option<String>,
    branch: Option<String>,
    target: Option<String>,
    run_id: Option<String>,
    attempt: Option<u32>,
    variant: Option<String>,
    problems: Vec<Problem>,
    #[serde(borrow)]
    reports: Vec<Report<'a>>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Report<'a> {
    source: String,
    seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Problem>,
    #[serde(borrow)]
    groups: Vec<Group<'a>>,
}

/// Neighbouring tests whose ids differ only in the name. Columns compress better than rows.
#[derive(Serialize, Deserialize)]
struct Group<'a> {
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    classname: Cow<'a, str>,
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    class: Cow<'a, str>,
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    suites: Cow<'a, str>,
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    project: Cow<'a, str>,
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    runner: Cow<'a, str>,
    #[serde(default, borrow, skip_serializing_if = "str::is_empty")]
    file: Cow<'a, str>,
    #[serde(borrow)]
    names: Vec<Name<'a>>,
    outcomes: String,
    seconds: Vec<Option<f64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failures: Vec<Failure>,
}

#[derive(Serialize, Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Failure {
    /// An index in `names`.
    test: usize,
    #[serde(default, rename = "type", skip_serializing_if = "str::is_empty")]
    kind: String,
    message: String,
    signature: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    silent: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Problem {
    code: String,
    level: String,
    message: String,
    report: Option<String>,
}

const LETTERS: [(char, Outcome, bool); 5] = [
    ('P', Outcome::Passed, false),
    ('R', Outcome::Passed, true),
    ('F', Outcome::Failed, false),
    ('E', Outcome::Errored, false),
    ('S', Outcome::Skipped, false),
];

pub fn encode(run: &Run, target: Option<&str>, ids: &Ids) -> Option<Vec<u8>> {
    let (info, recorded) = (&run.info, run.info.recorded.as_ref()?);
    let reports = run.reports.iter().map(|report| Report {
        source: report.source.clone(),
        seconds: report.seconds,
        problems: report.problems.iter().map(Problem::from).collect(),
        groups: (report.cases.chunk_by(|a, b| a.scope == b.scope))
            .map(|cases| Group::new(report.scope(&cases[0]), cases, ids))
            .collect(),
    });
    let recording = Recording {
        format: FORMAT.to_owned(),
        version: VERSION,
        key: format!("{:032x}", recorded.key),
        content: format!("{:032x}", recorded.content),
        started: info.started.unwrap_or(recorded.at),
        recorded: recorded.at,
        commit: info.commit.clone(),
        branch: info.branch.clone(),
        target: target.map(str::to_owned),
        run_id: info.ci_run.as_ref().map(|run| run.id.clone()),
        attempt: info.ci_run.as_ref().map(|run| run.attempt),
        variant: recorded.variant.clone(),
        problems: run.problems.iter().map(Problem::from).collect(),
        reports: reports.collect(),
    };
    serde_json::to_vec(&recording).ok()
}

/// `None` if `json` is not a sound recording of this version.
pub fn decode(json: &str) -> Option<(Run, Ids)> {
    let recording: Recording = serde_json::from_str(json).ok()?;
    if recording.format != FORMAT || recording.version != VERSION {
        return None;
    }
    let attempt = recording.attempt.unwrap_or(1);
    let content = u128::from_str_radix(&recording.content, 16).ok()?;
    let mut run = Run {
        info: RunInfo {
            source: String::new(),
            started: Some(recording.started),
            commit: recording.commit,
            branch: recording.branch,
            ci_run: recording.run_id.map(|id| CiRun { id, attempt }),
            recorded: Some(model::Recorded {
                key: u128::from_str_radix(&recording.key, 16).ok()?,
                content,
                variant: recording.variant,
                at: recording.recorded,
            }),
        },
        reports: Vec::new(),
        problems: recording.problems.into_iter().map(Into::into).collect(),
    };
    let mut ids = Ids::default();
    for stored in recording.reports {
        let mut report = model::Report {
            source: stored.source,
            seconds: stored.seconds,
            problems: stored.problems.into_iter().map(Into::into).collect(),
            // Only the digests' sum is stored, and only their sum is ever used.
            digest: if run.reports.is_empty() { content } else { 0 },
            ..model::Report::default()
        };
        for group in stored.groups {
            group.add_to(&mut report, &mut ids)?;
        }
        run.reports.push(report);
    }
    Some((run, ids))
}

impl<'a> Group<'a> {
    fn new(scope: &'a Scope, cases: &[Case], ids: &'a Ids) -> Self {
        let mut failures = Vec::new();
        let faulty =
            cases.iter().enumerate().filter(|(_, case)| case.outcome() != Outcome::Skipped);
        for (test, case) in faulty {
            let mut faults: Vec<_> = case.deciding_faults().collect();
            faults.dedup_by_key(|fault| (fault.signature, fault.has_no_complaint));
            failures.extend(faults.into_iter().map(|fault| Failure {
                test,
                kind: fault.kind.clone(),
                message: clip(fault.cause(), LONGEST_MESSAGE).into_owned(),
                signature: fault.signature.map(|signature| format!("{:016x}", signature.0)),
                file: case.location().map(|location| location.file.clone()),
                line: case.location().and_then(|location| location.line),
                silent: fault.has_no_complaint,
            }));
        }
        let letter = |case: &Case| {
            let found = LETTERS.iter().find(|l| (l.1, l.2) == (case.outcome(), case.was_retried()));
            found.map_or('F', |(letter, ..)| *letter)
        };
        Self {
            classname: Cow::Borrowed(&scope.classname),
            class: Cow::Borrowed(&scope.class),
            suites: Cow::Borrowed(&scope.suites),
            project: Cow::Borrowed(&scope.project),
            runner: Cow::Borrowed(scope.runner.name()),
            file: Cow::Borrowed(&scope.file),
            names: cases.iter().map(|case| Name(case.name(ids).into())).collect(),
            outcomes: cases.iter().map(letter).collect(),
            seconds: cases.iter().map(Case::seconds).collect(),
            failures,
        }
    }

    fn add_to(self, report: &mut model::Report, ids: &mut Ids) -> Option<()> {
        if self.outcomes.len() != self.names.len() || self.seconds.len() != self.names.len() {
            return None;
        }
        let scope = Scope {
            classname: self.classname.into(),
            class: self.class.into(),
            suites: self.suites.into(),
            project: self.project.into(),
            file: self.file.into(),
            runner: Runner::from_name(&self.runner).unwrap_or_default(),
        };
        let first = report.cases.len();
        let columns = self.names.iter().zip(self.outcomes.chars()).zip(self.seconds);
        for ((name, letter), seconds) in columns {
            let (_, outcome, retried) = LETTERS.into_iter().find(|known| known.0 == letter)?;
            let id = ids.push(&scope, &name.0);
            let mut case = Case::new(id, report.scopes.len(), outcome, seconds);
            if retried {
                let failed = Attempt::new(Outcome::Failed, None, Vec::new());
                case.notes_mut().attempts.insert(0, failed);
            }
            report.cases.push(case);
        }
        report.scopes.push(scope);
        for failure in self.failures {
            let case = report.cases[first..].get_mut(failure.test)?;
            let signature = failure.signature.map(|hex| u64::from_str_radix(&hex, 16));
            let notes = case.notes_mut();
            notes.location = failure.file.map(|file| Location { file, line: failure.line });
            notes.attempts.first_mut()?.faults.push(model::Fault {
                kind: failure.kind,
                message: failure.message,
                signature: signature.transpose().ok()?.map(Signature),
                has_no_complaint: failure.silent,
                ..model::Fault::default()
            });
        }
        Some(())
    }
}

impl From<&model::Problem> for Problem {
    fn from(problem: &model::Problem) -> Self {
        Self {
            code: problem.code.to_string(),
            level: problem.level.to_string(),
            message: problem.message.clone(),
            report: problem.report.clone(),
        }
    }
}

impl From<Problem> for model::Problem {
    /// A code that a later release has added keeps its level, so that it cannot turn green.
    fn from(problem: Problem) -> Self {
        Self {
            code: Code::from_name(&problem.code).unwrap_or(Code::UnreadableHistory),
            level: Level::from_name(&problem.level).unwrap_or(Level::Deny),
            message: problem.message,
            report: problem.report,
        }
    }
}
