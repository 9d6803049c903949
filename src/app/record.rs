//! `record`: adding one run to a history folder.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3;

use super::load::{self, Loader, non_empty};
use super::{Context, Error, Identity};
use crate::analysis::{Totals, run_problems};
use crate::answer::{Problem, RecordAnswer, SCHEMA_VERSION};
use crate::input::{self, Depth, File};
use crate::model::{self, Build, Positive, Recorded, RunInfo};
use crate::runs::{Repeats, RunLike, apply_rerun, join_parts};
use crate::store;

#[derive(Debug, Default)]
pub struct RecordRequest {
    pub paths: Vec<PathBuf>,
    pub into: PathBuf,
    pub rerun: Vec<PathBuf>,
    pub repeats: Option<Repeats>,
    pub identity: Identity,
    pub variant: Option<String>,
    pub keep: Option<Positive>,
}

pub fn record(request: &RecordRequest, context: &Context) -> Result<RecordAnswer, Error> {
    let variant = non_empty(request.variant.as_deref());
    let mut loader = Loader::new(context, request.repeats, variant);
    loader.reader.digests = true;
    let mut used = Default::default();
    let mut run = loader.one_run(&request.paths, &mut used)?;
    let content = run.content();
    let mut key = Xxh3::new();
    key.update(&content.to_le_bytes());
    for rerun in loader.reruns(&request.rerun, &mut used)? {
        key.update(&rerun.content().to_le_bytes());
        apply_rerun(&mut run, rerun, &loader.reader.ids());
    }
    let ids = loader.reader.into_ids();
    let Build { commit, branch, target, ci_run } = request.identity.build(context)?;
    let mut info = RunInfo { commit, branch, target, ci_run, ..RunInfo::default() };
    let ci_run = info.ci_run.as_ref().map(|run| (&run.id, run.attempt));
    key.update(serde_json::json!([info.commit, ci_run, variant]).to_string().as_bytes());
    let key = key.digest128();
    info.started = run.info.started;
    info.recorded =
        Some(Recorded { key, content, variant: variant.map(Into::into), at: context.now });
    run.info = info;

    let file = store::path(&request.into, key);
    let written = store::write(&context.workspace.dir.join(&file), &run, &ids);
    let added = written.map_err(|error| failure(&request.into, error))?;
    let mut problems = run_problems(&run, &ids);
    let removed = match request.keep {
        Some(keep) => prune(&request.into, keep.get(), context, &mut problems)?,
        None => Vec::new(),
    };
    Ok(RecordAnswer {
        schema_version: SCHEMA_VERSION,
        file: file.display().to_string(),
        added,
        totals: Totals::of(&run).into(),
        commit: run.info.commit,
        branch: run.info.branch,
        variant: variant.map(Into::into),
        attempt: run.info.ci_run.as_ref().map(|run| run.attempt),
        run_id: run.info.ci_run.map(|run| run.id),
        removed,
        problems: Problem::list(problems),
    })
}

/// A recorded run, and the files that hold its parts.
struct Stored(RunInfo, Vec<String>);

impl RunLike for Stored {
    fn info(&self) -> &RunInfo {
        &self.0
    }

    fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.0
    }

    fn merge(&mut self, other: Self) {
        self.1.extend(other.1);
    }
}

/// Removes all but the newest `keep` runs of each variant. A file that cannot be read may be
/// someone else's, or a newer release's, and stays.
fn prune(
    folder: &Path,
    keep: usize,
    context: &Context,
    problems: &mut Vec<model::Problem>,
) -> Result<Vec<String>, Error> {
    let loader = Loader::new(context, None, None);
    let found = loader.find(&[folder.to_owned()], Depth::Any, true)?;
    let is_ours = |file: &&File| file.is_recording() && file.given.parent() == Some(folder);
    let files: Vec<File> = found.files().filter(is_ours).cloned().collect();
    let mut parts = Vec::new();
    for (file, header) in files.iter().zip(loader.reader.headers(&files)) {
        match header {
            Ok(info) => parts.push(Stored(info, vec![file.name()])),
            Err(error) => problems.push(load::unreadable(&file.name(), &error)),
        }
    }
    let mut runs = join_parts(parts);
    load::sort(&mut runs, None)?;
    let mut seen: HashMap<Option<String>, usize> = HashMap::default();
    let mut removed = Vec::new();
    for Stored(info, files) in runs.into_iter().rev() {
        let newer = seen.entry(info.recorded.and_then(|recorded| recorded.variant)).or_default();
        *newer += 1;
        if *newer > keep {
            removed.extend(files);
        }
    }
    for file in &removed {
        store::remove(&context.workspace.dir.join(file))
            .map_err(|error| failure(file.as_ref(), error))?;
    }
    Ok(removed)
}

fn failure(path: &Path, error: store::Error) -> input::Error {
    input::Error::Recording { path: path.display().to_string(), error }
}
