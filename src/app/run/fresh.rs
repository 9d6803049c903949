//! Telling the reports that an attempt wrote from those that were there before it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use foldhash::HashMap;

use crate::app::Error;
use crate::app::load::Loader;
use crate::input::{Depth, File, Found};

/// The time and size of each report before the attempt.
pub struct Before(HashMap<PathBuf, (SystemTime, u64)>);

impl Before {
    pub fn look(paths: &[PathBuf], loader: &Loader) -> Result<Self, Error> {
        let found = loader.find(paths, Depth::FolderOnly, true)?;
        let stamps: HashMap<_, _> =
            found.files().filter_map(|file| Some((file.real.clone(), stamp(file)?))).collect();
        // File times come in steps, and a file that is written again within one would look the same.
        let wait = stamps
            .values()
            .filter_map(|(time, _)| step(*time).checked_sub(time.elapsed().ok()?))
            .max();
        wait.into_iter().for_each(std::thread::sleep);
        Ok(Self(stamps))
    }

    /// The reports at `paths` that have been written since.
    pub fn fresh(&self, paths: &[PathBuf], loader: &Loader) -> Result<Found, Error> {
        let mut found = loader.find(paths, Depth::FolderOnly, true)?;
        let is_fresh =
            |file: &File| !file.is_recording() && self.0.get(&file.real).copied() != stamp(file);
        found.matches.iter_mut().for_each(|matched| matched.files.retain(is_fresh));
        found.matches.retain(|matched| !matched.files.is_empty());
        Ok(found)
    }
}

fn stamp(file: &File) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(&file.real).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// A time in whole seconds is probably from a file system that keeps no finer ones.
fn step(time: SystemTime) -> Duration {
    let is_coarse =
        time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
    Duration::from_millis(if is_coarse { 2000 } else { 20 })
}
