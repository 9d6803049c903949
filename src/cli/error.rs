//! Why a command ends without a verdict.

use std::io;

use super::files;
use crate::commands;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.message())]
    Command(#[from] commands::Error),
    #[error("{0}\nCheck that the working directory and the temporary one exist.")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Output(#[from] files::Error),
    #[error("the hunt was stopped early\nThe answer covers only the runs that had started.")]
    Stopped,
}
