//! Adding a run to a history folder, and removing its oldest. `record` and `gate` both do so.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};

use super::ending::Digests;
use super::load::{self, Listed, Loader, non_empty};
use super::{Context, Error};
use crate::assemble::{is_same_change, join_parts};
use crate::input::{self, Depth, File};
use crate::model::{Decision, Ids, Location, Mark, Positive, Problem, Recorded, Run, RunInfo};
use crate::repository::Locator;
use crate::store;

/// Where and how a run is to be recorded.
pub struct Recorder<'a> {
    pub folder: &'a Path,
    pub keep: Option<Positive>,
    pub variant: Option<&'a str>,
    pub digests: &'a Digests,
    pub decision: Option<Decision>,
    /// It is recorded by the build that made it, so the clock has its time.
    pub is_fresh: bool,
    /// The time that the recording is given.
    pub now: Timestamp,
}

pub struct Added {
    pub file: PathBuf,
    /// What the folder held under that name already, in which case nothing was written.
    pub held: Option<(Run, Ids)>,
    pub removed: Vec<PathBuf>,
    pub problems: Vec<Problem>,
}

impl Recorder<'_> {
    pub fn add(&self, run: &mut Run, ids: &Ids, context: &Context) -> Result<Added, Error> {
        locate_failures(run, context);
        // If the folder cannot be listed, writing to it gives the better error.
        let others = self.is_fresh.then(|| self.list(context, &mut Vec::new()).ok()).flatten();
        let (key, info) = self.describe(&run.info, &others.unwrap_or_default());
        let (file, workspace) = (store::path(self.folder, key), &context.workspace.dir);
        let held = store::write(&workspace.join(&file), &info, run, ids);
        let held = held.map_err(|error| failure(self.folder, error))?;
        store::remove_abandoned(&workspace.join(self.folder), context.now);
        let (mut removed, mut problems) = (Vec::new(), Vec::new());
        if let Some(keep) = self.keep {
            let listed = self.list(context, &mut problems)?;
            removed = surplus(listed, keep.get(), (key, &info), is_change_in_ci(&info, context))?;
        }
        for file in &removed {
            store::remove(&workspace.join(file)).map_err(|error| failure(file, error))?;
        }
        Ok(Added { file, held, removed, problems })
    }

    /// The recording's key and header.
    fn describe(&self, run: &RunInfo, others: &[Listed]) -> (u128, RunInfo) {
        let (now, variant) = (self.now, non_empty(self.variant));
        let ci_run = run.ci_run.as_ref().map(|run| (&run.id, run.attempt));
        let mut key = self.digests.evidence.clone();
        key.update(serde_json::json!([run.commit, ci_run, variant]).to_string().as_bytes());
        // Whichever machine's clock is wrong, a new run is newer than those that it finds.
        let newest = others.iter().filter_map(|other| other.info.time()).max();
        let ordered = newest
            .filter(|newest| *newest >= now)
            .and_then(|newest| newest.checked_add(SignedDuration::from_micros(1)).ok());
        let recorded = Recorded {
            key: key.digest128(),
            content: self.digests.content,
            variant: variant.map(Into::into),
            at: now,
            ordered,
            decision: self.decision,
        };
        let started = run.started.filter(|_| !self.is_fresh).map_or(now, |stamp| stamp.min(now));
        (recorded.key, RunInfo { started: Some(started), recorded: Some(recorded), ..run.clone() })
    }

    /// The recordings that lie in the folder itself. One that cannot be read may be someone
    /// else's, or a newer release's, and is left alone.
    fn list(&self, context: &Context, problems: &mut Vec<Problem>) -> Result<Vec<Listed>, Error> {
        let loader = Loader::new(context, None, None);
        let found = loader.find(&[self.folder.to_owned()], Depth::Any, true)?;
        let is_ours =
            |file: &&File| file.is_recording() && file.given.parent() == Some(self.folder);
        let files: Vec<File> = found.files().filter(is_ours).cloned().collect();
        let mut listed = Vec::new();
        for (file, result) in files.iter().zip(loader.list(&files)) {
            match result {
                Ok(recording) => listed.push(recording),
                Err(error) if error.is_removed_recording() => {}
                Err(error) => problems.push(load::unreadable(&file.name(), &error)),
            }
        }
        Ok(listed)
    }
}

/// A recording has no traces, so where each test failed must be found before it is made.
fn locate_failures(run: &mut Run, context: &Context) {
    let mut locator = Locator::new(&context.workspace);
    for index in run.find(|case| case.mark() >= Mark::Retried) {
        let (report, case) = run.at(index);
        let location = locator.locate(report, case).map(|(file, line)| Location {
            file,
            line,
            is_final: true,
        });
        run.case_mut(index).full_result_mut().location = location;
    }
}

/// Whether the CI says that this is a build of a pull request, or of another branch than its default.
fn is_change_in_ci(run: &RunInfo, context: &Context) -> bool {
    let branches = run.branch.as_ref().zip(context.build.default_branch.as_ref());
    context.build.is_in_ci
        && (run.target.is_some() || branches.is_some_and(|(own, default)| own != default))
}

/// Runs that name no branch are one line of their own.
fn is_same_line(run: &RunInfo, new: &RunInfo) -> bool {
    run.target == new.target
        && (is_same_change(run, new, None) || run.branch.is_none() && new.branch.is_none())
}

/// The files of all but the newest `keep` runs of each variant, among those of the `new` recording's
/// branch or pull request. Its own run stays, and so do the earlier attempts of a build that does,
/// since a later one may be partial.
///
/// Other runs never count towards these. Otherwise a busy default branch would push out a change's
/// reds, and the next one would be excused as the first of a streak. A change in CI `trims_others`
/// by themselves, since each of its builds brings another copy of its target's history.
fn surplus(
    parts: Vec<Listed>,
    keep: usize,
    (new_key, new): (u128, &RunInfo),
    trims_others: bool,
) -> Result<Vec<PathBuf>, Error> {
    let is_new = |part: &&Listed| part.info.recorded.as_ref().is_some_and(|r| r.key == new_key);
    let new_files: Vec<_> =
        parts.iter().filter(is_new).map(|part| part.files[0].given.clone()).collect();
    let mut runs = join_parts(parts);
    load::sort(&mut runs, None)?;
    let mut newer: HashMap<_, usize> = HashMap::default();
    let (mut kept_builds, mut surplus) = (HashSet::default(), Vec::new());
    for Listed { info, files } in runs.into_iter().rev() {
        let is_own = is_same_line(&info, new);
        if !is_own && !trims_others {
            continue;
        }
        let variant = info.recorded.and_then(|recorded| recorded.variant);
        let build = info.ci_run.map(|run| (run.id, variant.clone()));
        let count = newer.entry((variant, is_own)).or_default();
        *count += 1;
        if *count <= keep || files.iter().any(|file| new_files.contains(&file.given)) {
            kept_builds.extend(build);
        } else if build.is_none_or(|build| !kept_builds.contains(&build)) {
            surplus.extend(files.into_iter().map(|file| file.given));
        }
    }
    Ok(surplus)
}

fn failure(path: &Path, error: store::Error) -> input::Error {
    input::Error::Recording { path: path.display().to_string(), error }
}
