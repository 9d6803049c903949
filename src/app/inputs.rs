//! Which files a command would read, so that none of them is written over.

use std::path::{Path, PathBuf};

use super::load::Loader;
use super::{Context, GateRequest};
use crate::input::Depth;

/// The first of `files` that one of the `inputs` stands for. An input that cannot be listed is left
/// to the command, which has the better error for it.
pub fn find_among<'a>(
    mut files: impl Iterator<Item = &'a Path>,
    inputs: &[PathBuf],
    context: &Context,
) -> Option<&'a Path> {
    let loader = Loader::new(context, None, None);
    let found = inputs.chunks(1).filter_map(|input| loader.find(input, Depth::Any, true).ok());
    let mut read: foldhash::HashSet<PathBuf> = found.flat_map(|found| found.real_paths()).collect();
    // As in `gate - < report.xml`, where the system tells which file that is.
    read.extend(
        inputs
            .iter()
            .find(|input| *input == "-")
            .and_then(|_| Path::new("/dev/stdin").canonicalize().ok()),
    );
    files.find(|file| context.workspace.resolve(file).is_ok_and(|real| read.contains(&real)))
}

/// The paths of a gate, with those that its config gives.
pub fn gate_inputs(request: &GateRequest, context: &Context) -> Vec<PathBuf> {
    let from_file =
        request.config.read(context).map(|(_, config)| config.settings).unwrap_or_default();
    let settings = request.settings.clone().or(from_file);
    let lists = [
        Some(request.path.clone()),
        Some(request.rerun.clone()),
        settings.history,
        settings.baseline,
    ];
    let folder = request.record.as_ref().map(|record| record.folder.clone());
    lists.into_iter().flatten().flat_map(|paths| paths.0).chain(folder).collect()
}
