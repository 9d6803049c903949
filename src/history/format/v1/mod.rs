//! Format version 1. Every later release must open these files, so nothing here may change in
//! meaning: a new format gets a new module.

mod attempts;
mod group;
mod header;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use header::{FORMAT, VERSION};

use self::group::Group;
use self::header::Header;
use crate::model::{self, Code, Ids, Level, Mark, Named, Run, RunInfo};
use crate::text::Masked;

/// What follows the header in every file that we write. No text in a JSON string can look like it.
const END_OF_HEADER: &[u8] = br#","problems":"#;

const LONGEST_TRACE: usize = 4 << 10;
/// In an outage each trace is shorter, so that the recording stays small.
const ALL_TRACES: usize = 2 << 20;

#[derive(Serialize)]
pub struct Recording<'a> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    body: Body<'a>,
}

#[derive(Serialize, Deserialize)]
struct Body<'a> {
    problems: Vec<Problem>,
    #[serde(borrow)]
    reports: Vec<Report<'a>>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Report<'a> {
    source: Masked,
    seconds: Option<f64>,
    started: Option<Timestamp>,
    /// Of its bytes, if it holds a timestamp.
    digest: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Problem>,
    #[serde(borrow)]
    groups: Vec<Group<'a>>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Problem {
    code: String,
    level: String,
    message: Masked,
    report: Option<Masked>,
}

/// Reads the header from the `start` of a recording. `None` if it is not whole there.
pub fn decode_header(start: &[u8]) -> Option<RunInfo> {
    header_at(start)?.into_info()
}

fn header_at(start: &[u8]) -> Option<Header> {
    let header = &start[..memchr::memmem::find(start, END_OF_HEADER)?];
    serde_json::from_slice(&[header, b"}"].concat()).ok()
}

/// `None` if `json` is not laid out as a recording is.
pub fn parse(json: &str) -> Option<Recording<'_>> {
    // Another program may have laid the JSON out anew.
    let header = header_at(json.as_bytes()).or_else(|| serde_json::from_str(json).ok())?;
    Some(Recording { header, body: serde_json::from_str(json).ok()? })
}

impl<'a> Recording<'a> {
    /// `None` if `info` lacks a recording's details.
    pub fn of(info: &RunInfo, (run, ids): (&'a Run, &'a Ids), with_traces: bool) -> Option<Self> {
        let failures = run.cases().filter(|case| case.mark() >= Mark::Retried).count();
        let longest_trace = with_traces.then(|| LONGEST_TRACE.min(ALL_TRACES / failures.max(1)));
        let reports = run.reports.iter().map(|report| Report {
            source: Masked::new(&report.source),
            seconds: report.seconds,
            started: report.started,
            digest: report.stamped_digest.map(|digest| format!("{digest:016x}")),
            problems: report.problems.iter().map(Problem::from).collect(),
            groups: (report.cases.chunk_by(|a, b| a.scope == b.scope))
                .map(|cases| Group::new(report.scope(&cases[0]), cases, ids, longest_trace))
                .collect(),
        });
        let problems = run.problems.iter().map(Problem::from).collect();
        let body = Body { problems, reports: reports.collect() };
        Some(Self { header: Header::of(info)?, body })
    }

    /// How long its ids are in all, once they are spelled out.
    pub fn id_bytes(&self) -> u64 {
        self.body.reports.iter().flat_map(|report| &report.groups).map(Group::id_bytes).sum()
    }

    /// `None` if it is not sound, or not of this version.
    pub fn into_run(self) -> Option<(Run, Ids)> {
        let (info, body) = (self.header.into_info()?, self.body);
        let content = info.recorded.as_ref()?.content;
        // Older recordings keep only the earliest stamp, and have the clock's time if there was none.
        let stamp =
            info.started.filter(|time| info.recorded.as_ref().is_some_and(|r| *time < r.at));
        let problems = body.problems.into_iter().map(Into::into).collect();
        let mut run = Run { info, reports: Vec::new(), problems };
        let mut ids = Ids::default();
        for stored in body.reports {
            let mut report = model::Report {
                source: stored.source.original().to_owned(),
                seconds: stored.seconds,
                started: stored.started.or(stamp),
                problems: stored.problems.into_iter().map(Into::into).collect(),
                // Only the digests' sum is stored, and only their sum is ever used.
                digest: if run.reports.is_empty() { content } else { 0 },
                stamped_digest: stored.digest.and_then(|hex| u64::from_str_radix(&hex, 16).ok()),
                ..model::Report::default()
            };
            for group in stored.groups {
                group.add_to(&mut report, &mut ids)?;
            }
            run.reports.push(report);
        }
        Some((run, ids))
    }
}

impl From<&model::Problem> for Problem {
    fn from(problem: &model::Problem) -> Self {
        Self {
            code: problem.code.to_string(),
            level: problem.level.to_string(),
            message: problem.message.clone(),
            report: problem.report.as_ref().map(Masked::from),
        }
    }
}

impl From<Problem> for model::Problem {
    /// A code that a later release has added keeps its level, so that it cannot turn green.
    fn from(problem: Problem) -> Self {
        let code = Code::from_name(&problem.code).unwrap_or(Code::UnreadableHistory);
        Self {
            level: Level::from_name(&problem.level).unwrap_or(Level::Deny),
            report: problem.report.map(|report| report.original().to_owned()),
            ..Self::new(code, Masked::prose(&problem.message))
        }
    }
}
