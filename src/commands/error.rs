//! Why a command could not answer: its input, its config or its request is at fault. Each is exit
//! code 2, or a tool's error result.

use crate::execute;
pub use crate::input::Error;
use crate::text::{Masked, elide};

impl From<execute::Error> for Error {
    fn from(error: execute::Error) -> Self {
        Self::request(error.cause, error.advice)
    }
}

impl Error {
    /// The cause, and on a line of its own the next step.
    pub fn message(&self) -> String {
        format!("{}\n{}", elide(&self.to_string(), 6000), Masked::new(self.advice()))
    }
}
