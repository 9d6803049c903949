//! Choosing and reading the run that the judged one is compared with.

use std::path::PathBuf;

use super::earlier::Comparison;
use crate::analysis::Outline;
use crate::assemble::{latest_executions, merge_runs};
use crate::history::choose::{Listed, baseline_candidates, join_parts, sort};
use crate::input::{self, Depth, Error, Sources};
use crate::model::{Code, Problem, Run};

/// A parallel job's `--keep` may remove the chosen recording. The folder is then listed again.
const TRIES: usize = 3;

pub struct Baseline {
    pub run: Run,
    /// It is an earlier build of the judged branch or commit, and not of a pull request's target.
    pub is_own_last_build: bool,
}

impl Comparison<'_> {
    pub fn baseline(
        &self,
        paths: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Result<Baseline, Error> {
        let was_removed =
            |result: &Result<Run, Error>| result.as_ref().is_err_and(Error::is_removed_recording);
        let mut tries = std::iter::repeat_with(|| self.read_baseline(paths)).take(TRIES);
        let run = tries
            .find(|result| !was_removed(result))
            .unwrap_or_else(|| self.read_baseline(paths))?;
        let (judged, ours, theirs) = (self.judged, &self.judged.info, &run.info);
        // Reports without times can be the same bytes in every build.
        let is_other_build = ours.run_id().zip(theirs.run_id()).is_some_and(|(a, b)| a != b);
        let holds_red_copy =
            run.reports.iter().any(|report| judged.red_digests.contains(&report.digest));
        if !is_other_build && (run.content() == judged.content || holds_red_copy) {
            let message = "--baseline holds the judged reports or a copy, so they are compared with themselves";
            problems.push(Problem::new(Code::OwnBaseline, message));
        }
        let is_own_branch =
            ours.target.is_none() && ours.branch.is_some() && ours.branch == theirs.branch;
        let is_own_last_build = is_own_branch || ours.is_same_commit(theirs);
        Ok(Baseline { run, is_own_last_build })
    }

    /// Reports make one run. Of recorded runs, one is chosen to join them.
    fn read_baseline(&self, paths: &[PathBuf]) -> Result<Run, Error> {
        let Self { loader, judged, .. } = *self;
        let found = loader.find(paths, Depth::FolderOnly, false)?;
        let has_other_files = !found.real_paths().is_subset(&judged.files);
        let mut sources = found.into_one_run(paths);
        if has_other_files {
            sources.leave_out(&mut judged.files.clone());
        }
        let recordings = std::mem::take(&mut sources.recordings);
        let mut runs = loader.parts(&sources)?;
        let mut listed = loader.list(&recordings);
        listed.retain(|result| !result.as_ref().is_err_and(Error::is_removed_recording));
        let listed =
            loader.of_variant(listed.into_iter().collect::<Result<_, _>>()?, runs.is_empty())?;
        runs.extend(self.newest_finished(join_parts(listed))?);
        let baseline = merge_runs(runs);
        if baseline.cases().any(|case| case.mark().is_execution()) {
            return Ok(baseline);
        }
        let (cause, advice) = if recordings.is_empty() {
            (
                "no test was executed in the baseline",
                "Give --baseline the reports of an earlier build whose tests ran.",
            )
        } else {
            (
                "no recorded run can be the baseline",
                "It takes a finished run of another build, and not of newer code, on the target or \
                 default branch. If that has another name than main or master, give it as --history-branch.",
            )
        };
        Err(Error::request(format!("{}: {cause}", input::name_of(paths)), advice))
    }

    /// The newest build that may give evidence and ran to its end. Only those tried are read whole.
    fn newest_finished(&self, mut listed: Vec<Listed>) -> Result<Option<Run>, Error> {
        let Self { loader, judged, selection, policy, .. } = *self;
        sort(&mut listed, None)?;
        for index in
            baseline_candidates(&mut listed, judged, selection, |run| loader.is_readable(run))
        {
            let attempts = listed.iter().enumerate().filter(|(other, run)| {
                *other == index || run.info.is_same_build(&listed[index].info)
            });
            let recordings = attempts.flat_map(|(_, run)| run.files.clone()).collect();
            let parts = loader.parts(&Sources { groups: Vec::new(), recordings })?;
            let run = latest_executions(parts, &loader.reader.ids());
            if Outline::of(&run).is_finished(&policy.allowed()) {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }
}
