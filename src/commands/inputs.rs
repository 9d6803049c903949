//! Which files a command would read, so that none of them is written over.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{Context, Error, GateRequest};
use crate::input::Depth;

/// The real paths of the files that these paths stand for.
pub fn files_of(inputs: &[PathBuf], context: &Context) -> Result<HashSet<PathBuf>, Error> {
    if inputs.is_empty() {
        return Ok(HashSet::default());
    }
    let mut files = context.loader(None, None).find(inputs, Depth::Any, true)?.real_paths();
    // As in `gate - < report.xml`, where the system tells which file that is.
    let standard_input =
        inputs.iter().any(|input| input == "-").then(|| Path::new("/dev/stdin").canonicalize());
    files.extend(standard_input.into_iter().flatten());
    Ok(files)
}

/// The paths of a gate, with those that its config gives.
pub fn gate_inputs(request: &GateRequest, context: &Context) -> Result<Vec<PathBuf>, Error> {
    let settings = request.settings.clone().or(request.config.read(context)?.1.settings);
    let lists = [
        Some(request.path.clone()),
        Some(request.rerun.clone()),
        settings.history,
        settings.baseline,
    ];
    let folder = request.record.as_ref().map(|record| record.folder.clone());
    Ok(lists.into_iter().flatten().flat_map(|paths| paths.0).chain(folder).collect())
}
