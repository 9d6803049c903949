//! Why a file cannot be read as a report, where, and what to do about it.

use std::{fmt, io};

use super::gzip::Flaw;

/// The limits on nesting, and on a line or a name that must be held whole.
pub const DEEPEST: usize = 1000;
pub const LONGEST: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Io(io::Error),
    #[error("{0}")]
    Gzip(Flaw),
    #[error("the file's encoding, {0}, cannot be read")]
    Encoding(String),
    #[error("the file is empty")]
    Empty,
    #[error("the file is not a test report in any format that mcp-qa reads")]
    NotAReport,
    #[error("the file is cut off {0}")]
    CutOff(&'static str),
    #[error("{0}")]
    Malformed(String),
    #[error("its parts are nested more than 1,000 levels deep, which is the limit")]
    TooDeep,
    #[error("one tag is larger than 64 MiB, which is the limit")]
    TagTooLarge,
    #[error("one {0} is larger than 16 MiB, which is the limit")]
    TooLong(&'static str),
    #[error("it holds more than {0}, which is the limit")]
    TooMany(&'static str),
    /// Ends a search for a report. Users never see it.
    #[error("the file holds a report")]
    Found,
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::of_io(&error)
    }
}

#[derive(Debug)]
pub struct Error {
    pub cause: Cause,
    pub position: Option<Position>,
}

impl Cause {
    pub(super) fn of_io(error: &io::Error) -> Self {
        match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(flaw) => Self::Gzip(*flaw),
            None => Self::Io(io::Error::new(error.kind(), error.to_string())),
        }
    }

    pub(super) fn at(self, position: Position) -> Error {
        let placed = !matches!(self, Self::Io(_) | Self::Gzip(_) | Self::Empty | Self::NotAReport);
        Error { cause: self, position: placed.then_some(position) }
    }
}

impl<C: Into<Cause>> From<C> for Error {
    fn from(cause: C) -> Self {
        Self { cause: cause.into(), position: None }
    }
}

impl Error {
    pub fn advice(&self) -> &'static str {
        match self.cause {
            Cause::Io(_) | Cause::Found => "Check that the file can be read.",
            Cause::Empty | Cause::CutOff(_) | Cause::Gzip(Flaw::CutOff) => {
                "The runner probably crashed or was stopped before it finished the report: \
                 read its log, then run the tests again."
            }
            Cause::NotAReport => {
                "Name only reports (JUnit XML, TRX, NUnit, xUnit.net, TestNG, CTRF, go test -json \
                 or TAP), or check the option that makes the runner write one."
            }
            Cause::Encoding(_) => {
                "Make the runner write UTF-8, or convert the file to UTF-8 and correct any XML \
                 declaration."
            }
            Cause::Gzip(Flaw::Damaged) => "Fetch the file again, or run the tests again.",
            Cause::Gzip(Flaw::TooLarge) => "If it is a real report, unpack it first.",
            Cause::Malformed(_) => {
                "Check that only one process writes this file, then run the tests again."
            }
            Cause::TooMany(_) => "Split the suite into shards that each write a report.",
            Cause::TooDeep => "Make the runner write flatter suites.",
            Cause::TagTooLarge | Cause::TooLong(_) => "Shorten the test's name or message.",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { line, column }) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        self.cause.fmt(f)
    }
}
