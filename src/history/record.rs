//! Adding a run to a history folder, and removing its oldest. `record` and `gate` both do so.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::Xxh3;

use super::choose::{Listed, surplus};
use super::folder;
use super::read::{Loader, unreadable};
use crate::input::{Depth, Error, File, Workspace};
use crate::model::{
    Build, Decision, Ids, Location, Mark, Positive, Problem, Recorded, Run, RunInfo,
};
use crate::repository::Locator;
use crate::text::Masked;

/// Where and how a run is to be recorded.
pub struct Recorder<'a> {
    pub folder: &'a Path,
    pub keep: Option<Positive>,
    pub variant: Option<&'a str>,
    /// The build that records it, as the CI describes it.
    pub build: &'a Build,
    /// A hash of its reports.
    pub content: u128,
    /// A hash of all that is known of its results, which its name is made from.
    pub evidence: &'a Xxh3,
    pub decision: Option<Decision>,
    /// Why the gate failed it.
    pub reasons: Vec<Masked>,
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
    pub fn add(&self, run: &mut Run, ids: &Ids, loader: &Loader) -> Result<Added, Error> {
        locate_failures(run, loader.workspace);
        // If the folder cannot be listed, writing to it gives the better error.
        let others = self.is_fresh.then(|| self.list(loader, &mut Vec::new()).ok()).flatten();
        let (key, info) = self.describe(&run.info, &others.unwrap_or_default());
        let (file, workspace) = (folder::path(self.folder, key), &loader.workspace.dir);
        let held = folder::write(&workspace.join(&file), &info, (run, ids), !self.build.is_in_ci);
        let held = held.map_err(|error| error.at(self.folder))?;
        folder::remove_abandoned(&workspace.join(self.folder), self.now);
        let (mut removed, mut problems) = (Vec::new(), Vec::new());
        if let Some(keep) = self.keep {
            let listed = self.list(loader, &mut problems)?;
            removed = surplus(listed, keep.get(), (key, &info), self.build)?;
        }
        for file in &removed {
            folder::remove(&workspace.join(file)).map_err(|error| error.at(file))?;
        }
        Ok(Added { file, held, removed, problems })
    }

    /// The recording's key and header.
    fn describe(&self, run: &RunInfo, others: &[Listed]) -> (u128, RunInfo) {
        let (now, variant) = (self.now, self.variant);
        let ci_run = run.ci_run.as_ref().map(|run| (&run.id, run.attempt));
        let mut key = self.evidence.clone();
        key.update(serde_json::json!([run.commit, ci_run, variant]).to_string().as_bytes());
        // Whichever machine's clock is wrong, a new run is newer than those that it finds.
        let newest = others.iter().filter_map(|other| other.info.time()).max();
        let ordered = newest
            .filter(|newest| *newest >= now)
            .and_then(|newest| newest.checked_add(SignedDuration::from_micros(1)).ok());
        let recorded = Recorded {
            key: key.digest128(),
            content: self.content,
            variant: variant.map(Into::into),
            at: now,
            ordered,
            decision: self.decision,
            reasons: self.reasons.clone(),
        };
        let started = run.started.filter(|_| !self.is_fresh).map_or(now, |stamp| stamp.min(now));
        (recorded.key, RunInfo { started: Some(started), recorded: Some(recorded), ..run.clone() })
    }

    /// The recordings that lie in the folder itself. One that cannot be read may be someone
    /// else's, or a newer release's, and is left alone.
    fn list(&self, loader: &Loader, problems: &mut Vec<Problem>) -> Result<Vec<Listed>, Error> {
        let found = loader.find(&[self.folder.to_owned()], Depth::Any, true)?;
        let recordings = found.matches.into_iter().flat_map(|matched| matched.recordings);
        let files: Vec<File> =
            recordings.filter(|file| file.given.parent() == Some(self.folder)).collect();
        let mut listed = Vec::new();
        for (file, result) in files.iter().zip(loader.list(&files)) {
            match result {
                Ok(recording) => listed.push(recording),
                Err(error) if error.is_removed_recording() => {}
                Err(error) => problems.push(unreadable(&file.name(), &error)),
            }
        }
        Ok(listed)
    }
}

/// A recording has no whole traces, so where each test failed must be found before it is made.
fn locate_failures(run: &mut Run, workspace: &Workspace) {
    let mut locator = Locator::new(workspace);
    for index in run.find(|case| case.mark() >= Mark::Retried) {
        let (report, case) = run.at(index);
        let found = locator.locate(report, case);
        let location = found.map(|(file, line)| Location { file, line, is_final: true });
        run.case_mut(index).full_result_mut().location = location;
    }
}
