//! The reader as a whole: bytes in, cases and problems out.

mod causes;
mod damage;
mod dialects;
mod generated;
mod structure;

use crate::formats::table::FORMATS;
use crate::formats::{CHUNK, Document, read_in_chunks};
use crate::model::{Fault, Ids, Level, Report};

struct Read {
    report: Report,
    ids: Ids,
}

impl Read {
    /// Each case as its history letter and its id.
    fn cases(&self) -> Vec<String> {
        let cases = self.report.cases.iter();
        cases.map(|case| format!("{} {}", case.mark().letter(), self.ids.get(case.id))).collect()
    }

    fn codes(&self) -> Vec<String> {
        self.report.problems.iter().map(|problem| problem.code.to_string()).collect()
    }

    fn first_fault(&self) -> &Fault {
        self.report.cases.iter().flat_map(|case| case.faults()).next().unwrap()
    }

    /// Whether a gate with no flags would pass it.
    fn is_green(&self) -> bool {
        let Report { cases, problems, .. } = &self.report;
        cases.iter().any(|case| case.mark().is_pass())
            && !cases.iter().any(|case| case.is_red())
            && problems.iter().all(|problem| problem.level == Level::Warn)
    }
}

/// The report, or why there is none.
fn try_read(mut bytes: &[u8], chunk: usize) -> Result<Read, String> {
    match read_in_chunks(&mut bytes, chunk, FORMATS).map_err(|error| error.to_string())? {
        Document::Report(read) => Ok(Read { report: read.0, ids: read.1 }),
        Document::Skipped(problem) => Err(format!("{}: {}", problem.code, problem.message)),
    }
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Read {
    try_read(bytes.as_ref(), CHUNK).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    try_read(bytes.as_ref(), CHUNK).map(|read| read.cases()).unwrap_err()
}

/// A suite without a name, so that ids are bare.
fn suite(inside: &str) -> String {
    format!("<testsuite>{inside}</testsuite>")
}
