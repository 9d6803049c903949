//! Why a file cannot be read as a report, where, and what to do about it.

use std::{fmt, io};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file is not XML")]
    NotXml,
    #[error("the file is cut off {0}")]
    CutOff(&'static str),
    #[error("{0}")]
    Malformed(String),
    #[error("elements are nested more than 1,000 levels deep, which is the limit")]
    TooDeep,
    #[error("one tag is larger than 64 MiB, which is the limit")]
    TagTooLarge,
}

#[derive(Debug)]
pub struct Error {
    pub cause: Cause,
    pub position: Option<Position>,
}

impl Cause {
    pub(super) fn at(self, position: Position) -> Error {
        let placed = !matches!(self, Self::Io(_) | Self::Empty | Self::NotXml);
        Error { cause: self, position: placed.then_some(position) }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self { cause: error.into(), position: None }
    }
}

impl Error {
    pub fn advice(&self) -> &'static str {
        match self.cause {
            Cause::Io(_) => "Check that the file can be read.",
            Cause::Empty | Cause::CutOff(_) => {
                "The runner probably crashed or was stopped before it finished the report: \
                 read its log, then run the tests again."
            }
            Cause::NotXml => {
                "Name only JUnit XML reports, or check the option that makes the runner write one."
            }
            Cause::Malformed(_) => {
                "Check that only one process writes this file, then run the tests again."
            }
            Cause::TooDeep => "Make the runner write flatter suites.",
            Cause::TagTooLarge => "Shorten the test's name or message.",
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
