//! Why a command ends without a verdict.

use std::io;
use std::path::PathBuf;

use crate::commands;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.message())]
    Command(#[from] commands::Error),
    #[error("{0}\nCheck that the working directory and the temporary one exist.")]
    Io(#[from] io::Error),
    #[error("{}: could not be written: {error}\nCheck the path, its permissions and the free space there.", .path.display())]
    Unwritable { path: PathBuf, error: io::Error },
    #[error("{}: --output is one of the inputs, or would be read as one\nWrite it where no input's path reaches.", .0.display())]
    OutputIsInput(PathBuf),
    #[error("{cause}\nCorrect that first: until then {} may be an input, and is left as it is.", .path.display())]
    MayBeInput { path: PathBuf, cause: String },
    #[error(
        "JUnit XML holds one run, which this command does not answer with\nUse it with gate, run or parse, or choose another format."
    )]
    NoJunit,
    #[error("the hunt was stopped early\nThe answer covers only the runs that had started.")]
    Stopped,
}
