//! Why the paths give no run. Each error names the file, the cause and the next step.

use std::io;

use super::history_names::is_recording;
use crate::formats;
use crate::model::{Code, Run};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path}: {why} (working directory: {dir})")]
    NoMatch { path: String, why: String, dir: String },
    #[error("{path}: not a valid glob: {why}")]
    Pattern { path: String, why: &'static str },
    #[error("{path}: {error}")]
    Io { path: String, error: io::Error },
    #[error("{path}: {error}")]
    Report { path: String, error: formats::Error },
    #[error("{path}: {cause}")]
    Recording { path: String, cause: String, advice: &'static str },
    /// The request makes no sense, or none for these reports.
    #[error("{cause}")]
    Request { cause: String, advice: String },
    #[error("{path}: no report: {why}")]
    NoReport { path: String, why: String },
    #[error("{path}: standard input, pipes and devices cannot be read here")]
    NotAFile { path: String },
    #[error("{path}: {why}")]
    Unreadable { path: String, why: &'static str },
    #[error("{path}: outside the server's root, {root}")]
    OutsideRoot { path: String, root: String },
    #[error("the request was cancelled")]
    Cancelled,
}

impl Error {
    /// For a run whose files are sound, but none of them is a report.
    pub fn no_report(run: &Run) -> Self {
        // What a file holds in place of a report says more than that its directory has none.
        let gravest = run
            .problems
            .iter()
            .min_by_key(|problem| (problem.code == Code::EmptyReport, problem.level));
        Self::NoReport {
            path: gravest
                .and_then(|problem| problem.report.clone())
                .unwrap_or(run.info.source.clone()),
            why: gravest
                .map_or("nothing was matched".into(), |problem| problem.message.to_string()),
        }
    }

    pub fn request(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::Request { cause: cause.into(), advice: advice.into() }
    }

    pub fn advice(&self) -> &str {
        match self {
            Self::NoMatch { .. } => "Check the path, and that the tests ran and wrote a report.",
            Self::Pattern { .. } => {
                "Use *, ?, [...] or a whole component **, and [[] for a bracket."
            }
            Self::Io { .. } => "Check that it exists and can be read.",
            Self::Report { error, .. } => error.advice(),
            Self::Recording { advice, .. } => advice,
            Self::Request { advice, .. } => advice,
            Self::NoReport { .. } => {
                "Make the runner write a report, such as JUnit XML, and name that file."
            }
            Self::NotAFile { .. } => "Name a regular file, a directory or a glob.",
            Self::Unreadable { .. } => "Put the right file in its place, or remove it.",
            Self::OutsideRoot { .. } => "Name a path inside the root, with no link that leaves it.",
            Self::Cancelled => "Send it again.",
        }
    }

    /// Whether a recording was removed after it was listed, as `--keep` does in a parallel job.
    pub fn is_removed_recording(&self) -> bool {
        let Self::Io { path, error } = self else { return false };
        error.kind() == io::ErrorKind::NotFound && is_recording(path.as_ref())
    }

    /// Whether one run is damaged, which a history can do without.
    pub fn is_damage(&self) -> bool {
        matches!(
            self,
            Self::Io { .. }
                | Self::Unreadable { .. }
                | Self::Report { .. }
                | Self::Recording { .. }
                | Self::NoReport { .. }
        )
    }
}
