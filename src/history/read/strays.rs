//! Recordings among the gate's own paths that are not of the run to be judged.

use std::path::{Path, PathBuf};

use super::loader::{Loader, variant_name};
use crate::history::choose::Listed;
use crate::input::{self, Depth, Error, Found, Match};
use crate::model::{Code, Problem};
use crate::text::brief;

pub struct JudgedPaths<'a> {
    pub paths: &'a [PathBuf],
    /// They may match nothing.
    pub may_lack: bool,
    /// The build whose recordings are to be judged.
    pub run_id: Option<&'a str>,
    /// The folder that the gate records into, which a glob may reach.
    pub own_folder: Option<&'a Path>,
}

impl JudgedPaths<'_> {
    /// Refuses, or points out, the matches that would be passed over or stand in for missing reports.
    ///
    /// Also returns the files of the other builds that lie beside this one's recordings. They are not
    /// judged, and so may be its history.
    pub fn find(
        &self,
        loader: &Loader,
        problems: &mut Vec<Problem>,
    ) -> Result<(Found, Vec<PathBuf>), Error> {
        let found = self.find_outside_own_folder(loader)?;
        let has_reports = found.files().next().is_some();
        let is_own = |run: &Listed| self.run_id.is_some() && run.info.run_id() == self.run_id;
        let mut all: Vec<Listed> = Vec::new();
        for matches in found.matches.chunk_by(|a, b| a.glob == b.glob) {
            let mut holds_this_build = false;
            for matched in matches {
                let listed =
                    loader.list(&matched.recordings).into_iter().collect::<Result<Vec<_>, _>>()?;
                holds_this_build |= !matched.files.is_empty() || listed.iter().any(is_own);
                if let Some(first) = listed.first()
                    && !listed.iter().any(|run| loader.sees(&run.info))
                {
                    problems.push(other_variant(matched, first.info.variant(), has_reports)?);
                }
                all.extend(listed);
            }
            if let (Some(glob), Some(id), false) = (&matches[0].glob, self.run_id, holds_this_build)
            {
                let (glob, id) = (glob.given.display(), brief(id));
                return Err(Error::request(
                    format!("{glob}: it matches only recordings of other builds than {id}"),
                    "Check that the tests ran and wrote a report. To judge earlier builds, give --runs.",
                ));
            }
        }
        let (own, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_own);
        let is_recorded_here = own.iter().any(|run| loader.sees(&run.info));
        if let Some(run) = own.first().filter(|_| !has_reports && !is_recorded_here) {
            let (paths, theirs) =
                (input::name_of(self.paths), brief(variant_name(run.info.variant())));
            let cause =
                format!("{paths}: this build was recorded only as another variant, {theirs}");
            return Err(Error::request(cause, "Give that as --variant."));
        }
        others
            .retain(|run| is_recorded_here && loader.sees(&run.info) && run.info.ci_run.is_some());
        Ok((found, others.into_iter().flat_map(|run| run.files).map(|file| file.real).collect()))
    }

    fn find_outside_own_folder(&self, loader: &Loader) -> Result<Found, Error> {
        let mut found = loader.find(self.paths, Depth::FolderOnly, self.may_lack)?;
        let Some(folder) = self.own_folder else { return Ok(found) };
        let (folder, matched) = (loader.workspace.resolve(folder)?, found.parts());
        found
            .matches
            .retain(|found| !found.entry.real.starts_with(&folder) || !found.files.is_empty());
        if matched > 0 && found.parts() == 0 && !self.may_lack {
            return Err(Error::request(
                format!("{}: only the folder of --record matches", input::name_of(self.paths)),
                "Check the path, and that the tests ran and wrote a report.",
            ));
        }
        Ok(found)
    }
}

fn other_variant(
    matched: &Match,
    theirs: Option<&str>,
    has_reports: bool,
) -> Result<Problem, Error> {
    let (name, theirs) = (matched.entry.name(), brief(variant_name(theirs)));
    let cause = format!("it was recorded as variant {theirs}, and is not judged");
    if has_reports && !matched.is_directory {
        let advice = "Gate each variant by itself, with --variant.";
        return Err(Error::request(format!("{name}: {cause}"), advice));
    }
    Ok(Problem::new(Code::OtherRecordings, cause).in_report(&name))
}
