//! What the tests of every format share: bytes in, cases and problems out.

mod dotnet;
mod generated;
mod json;
mod limits;
mod tap;
mod testng;
mod writers;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};

use crate::formats::{CHUNK, Document, read_in_chunks};
use crate::model::{Fault, Ids, Level, Report};

pub struct Read {
    pub report: Report,
    pub ids: Ids,
}

impl Read {
    /// Each case as its history letter and its id.
    pub fn cases(&self) -> Vec<String> {
        let cases = self.report.cases.iter();
        cases
            .map(|case| format!("{} {}", case.mark().letter(), self.ids.spelling(case.id)))
            .collect()
    }

    pub fn codes(&self) -> Vec<String> {
        self.report.problems.iter().map(|problem| problem.code.to_string()).collect()
    }

    /// Its cases, and then the codes of its problems.
    pub fn outline(&self) -> String {
        [self.cases(), self.codes()].concat().join(", ")
    }

    pub fn first_fault(&self) -> &Fault {
        self.report.cases.iter().flat_map(|case| case.faults()).next().unwrap()
    }

    /// Whether a gate with no flags would pass it.
    pub fn is_green(&self) -> bool {
        let Report { cases, problems, .. } = &self.report;
        cases.iter().any(|case| case.mark().is_pass())
            && !cases.iter().any(|case| case.is_red())
            && problems.iter().all(|problem| problem.level == Level::Warn)
    }
}

/// A fixed seed, so that a property fails everywhere or nowhere.
pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// The report, or why there is none.
pub fn try_read(mut bytes: &[u8], chunk: usize) -> Result<Read, String> {
    match read_in_chunks(&mut bytes, chunk).map_err(|error| error.to_string())? {
        Document::Report(read) => Ok(Read { report: read.0, ids: read.1 }),
        Document::Skipped(problem) => Err(format!("{}: {}", problem.code, problem.message)),
    }
}

#[track_caller]
pub fn read(bytes: impl AsRef<[u8]>) -> Read {
    try_read(bytes.as_ref(), CHUNK).unwrap()
}

#[track_caller]
pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    try_read(bytes.as_ref(), CHUNK).map(|read| read.cases()).unwrap_err()
}
