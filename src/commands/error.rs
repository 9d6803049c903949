//! Why a command could not answer. Each of these is exit code 2, or a tool's error result.

use crate::text::{Masked, elide};
use crate::{config, execute, input};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] input::Error),
    #[error("{path}: {error}")]
    Config { path: String, error: config::Error },
}

impl From<execute::Error> for Error {
    fn from(error: execute::Error) -> Self {
        Self::request(error.cause, error.advice)
    }
}

impl Error {
    pub(super) fn request(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        input::Error::request(cause, advice).into()
    }

    /// The cause, and on a line of its own the next step.
    pub fn message(&self) -> String {
        let advice = match self {
            Self::Input(error) => error.advice(),
            Self::Config { .. } => "Correct the file, or give --no-config to go without it.",
        };
        format!("{}\n{}", elide(&self.to_string(), 6000), Masked::new(advice))
    }
}
