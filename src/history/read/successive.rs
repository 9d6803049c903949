//! Reading paths as successive runs, of which the damaged ones are passed over with a warning.

use std::path::PathBuf;

use super::loader::{Loader, unreadable};
use crate::assemble::{RunLike, latest_executions};
use crate::history::choose::{Listed, Selection, join_parts, sort, undated_among_unordered};
use crate::input::{Depth, Error, File, Found, Sources, name_of};
use crate::model::{Code, Order, Problem, Run, RunInfo};

pub struct SuccessiveRuns<T> {
    /// Oldest first.
    pub runs: Vec<T>,
    pub order: Order,
    pub problems: Vec<Problem>,
}

impl Loader<'_> {
    /// What `keep` makes of each of the runs that are selected. There is at least one.
    pub fn runs<T: RunLike + Send>(
        &self,
        paths: &[PathBuf],
        selection: Selection,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        let read =
            self.read_selected(self.find(paths, Depth::Any, false)?, selection, true, keep)?;
        if read.runs.is_empty() {
            let cause = format!("no run was recorded on branch {}", selection.branch.unwrap_or(""));
            return Err(Error::request(cause, "Check --history-branch, or leave it out."));
        }
        Ok(read)
    }

    /// The same for a command that can do without a history, as on a project's first build.
    pub fn runs_if_any<T: RunLike + Send>(
        &self,
        paths: &[PathBuf],
        selection: Selection,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        let mut problems = Vec::new();
        let found = self.find_if_any(paths, &mut problems)?;
        let mut read = self.read_selected(found, selection, false, keep)?;
        read.problems.append(&mut problems);
        Ok(read)
    }

    /// As its last attempt left it. Of a history folder, only its own recordings are read whole.
    pub fn newest_build(&self, paths: &[PathBuf]) -> Result<Run, Error> {
        let sources = self.find(paths, Depth::Any, false)?.into_runs(self.workspace);
        let is_build = |run: &RunInfo| run.is_build() && self.sees(run);
        let parts = match self.list_runs(&sources, None) {
            Some(mut listed) => {
                listed.retain(|run| is_build(&run.info));
                let newest = listed.pop();
                listed.retain(|run| {
                    newest.as_ref().is_some_and(|it| it.info.is_same_build(&run.info))
                });
                let recordings =
                    listed.into_iter().chain(newest).flat_map(|run| run.files).collect();
                self.parts(&Sources { groups: Vec::new(), recordings })?
            }
            None => Vec::from_iter(
                self.read_all(&sources, None, true, |run| run)?
                    .runs
                    .into_iter()
                    .rfind(|run| is_build(&run.info)),
            ),
        };
        if parts.is_empty() {
            let cause = format!("{}: no build is recorded there", name_of(paths));
            return Err(Error::request(
                cause,
                "Give the path of a report, or the --variant that the builds were recorded with.",
            ));
        }
        Ok(latest_executions(parts, &self.reader.ids()))
    }

    pub(super) fn find_if_any(
        &self,
        paths: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Result<Found, Error> {
        match self.find(paths, Depth::Any, true) {
            Err(error) if error.is_damage() => {
                problems.push(Problem::new(Code::UnreadableHistory, format!("left out: {error}")));
                Ok(Found::default())
            }
            found => found,
        }
    }

    fn read_selected<T: RunLike + Send>(
        &self,
        found: Found,
        selection: Selection,
        must_have: bool,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        let (sources, order) = (found.into_runs(self.workspace), selection.order);
        // The headers of a history folder tell which recordings need not be read.
        if let Some(mut listed) = selection.last.and_then(|_| self.list_runs(&sources, order)) {
            listed.retain(|run| self.sees(&run.info));
            selection.apply(&mut listed);
            if let Some(read) =
                self.read_chosen(listed, order, &keep)?.filter(|read| !read.runs.is_empty())
            {
                return Ok(read);
            }
        }
        let mut read = self.read_all(&sources, order, must_have, keep)?;
        selection.apply(&mut read.runs);
        Ok(read)
    }

    /// The runs of all variants, oldest first, from their headers alone. `None` unless each source is a
    /// recording with a sound header.
    pub(super) fn list_runs(&self, sources: &Sources, order: Option<Order>) -> Option<Vec<Listed>> {
        let headers = sources.groups.is_empty().then(|| self.list(&sources.recordings))?;
        let mut runs = join_parts(headers.into_iter().collect::<Result<Vec<_>, _>>().ok()?);
        sort(&mut runs, order).ok().map(|_| runs)
    }

    /// Reads just these runs. `None` if one is damaged or gone, since another must then take its place.
    pub(super) fn read_chosen<T: RunLike + Send>(
        &self,
        chosen: Vec<Listed>,
        order: Option<Order>,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<Option<SuccessiveRuns<T>>, Error> {
        let wanted = chosen.iter().filter(|run| self.sees(&run.info)).count();
        let recordings = chosen.into_iter().flat_map(|run| run.files).collect();
        let read =
            self.read_all(&Sources { groups: Vec::new(), recordings }, order, false, keep)?;
        Ok(Some(read).filter(|read| read.runs.len() == wanted && read.problems.is_empty()))
    }

    /// With `must_have`, it is an error if all runs are damaged or of other variants.
    pub(super) fn read_all<T: RunLike + Send>(
        &self,
        sources: &Sources,
        order: Option<Order>,
        must_have: bool,
        keep: impl Fn(Run) -> T + Sync,
    ) -> Result<SuccessiveRuns<T>, Error> {
        let (mut runs, mut problems, mut first_error) = (Vec::new(), Vec::new(), None);
        let keep = |run: Run| {
            if run.reports.is_empty() { Err(Error::no_report(&run)) } else { Ok(keep(run)) }
        };
        let names = sources.groups.iter().map(|group| group.source.clone());
        let names = names.chain(sources.recordings.iter().map(File::name));
        for (name, result) in names.zip(self.read(sources, keep)) {
            match result {
                Ok(run) => runs.push(run),
                Err(error) if error.is_removed_recording() => {}
                Err(error) if error.is_damage() => {
                    problems.push(unreadable(&name, &error));
                    first_error.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
        }
        let mut runs = join_parts(self.of_variant(runs, must_have)?);
        if let Some(error) = first_error.filter(|_| must_have && runs.is_empty()) {
            return Err(error);
        }
        let (asked, order) = (order, sort(&mut runs, order)?);
        if let Some(undated) = undated_among_unordered(&runs, asked) {
            let message = "it has no timestamp, so the runs are in order of path, which contradicts the \
                           others' times: give --order path if that is right";
            problems.push(Problem::new(Code::UnorderedRuns, message).in_report(&undated.source));
        }
        Ok(SuccessiveRuns { runs, order, problems })
    }
}
