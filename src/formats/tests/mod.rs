//! What the tests of every format share: bytes in, cases and problems out.

mod dotnet;
mod generated;
mod json;
mod limits;
mod tap;
mod testng;
mod writers;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::collection::vec;
use proptest::prelude::{Just, ProptestConfig, Strategy, prop_oneof};
use proptest::sample::select;

use crate::formats::{CHUNK, Document, read_in_chunks};
use crate::model::testing::seeded;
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

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, ..seeded() }
}

/// Starts and ends with a letter, since the readers trim.
pub fn text(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..6).prop_map(|pieces| format!("a{}z", pieces.concat()))
}

pub fn chunks() -> impl Strategy<Value = usize> {
    prop_oneof![1..8_usize, 8..200_usize, Just(CHUNK)]
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// All that the reader found.
pub fn everything(bytes: &[u8], chunk: usize) -> Result<String, String> {
    try_read(bytes, chunk).map(|read| format!("{:?} {:?}", read.cases(), read.report))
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
