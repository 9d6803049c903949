//! Reading the gate's history: as few of its runs as may count.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::loader::Loader;
use crate::analysis::group_by;
use crate::history::choose::{Earlier, JudgedRun, Selection};
use crate::identity::Aliases;
use crate::input::{Error, Sources};
use crate::model::{Code, Order, Positive, Problem};
use crate::policy::{Policy, RECENT_RUNS};

/// How many of the newest runs in a baseline's folder are read to see which tests there are. If the
/// newer half of them holds no green run, all are.
const WITNESSING_RUNS: usize = 20;

/// What it takes to read the runs that the judged one is compared with.
pub struct Comparison<'a> {
    pub loader: &'a Loader<'a>,
    pub judged: &'a JudgedRun,
    pub selection: Selection<'a>,
    pub policy: &'a Policy,
    pub now: jiff::Timestamp,
}

impl Comparison<'_> {
    pub fn history(
        &self,
        paths: &[PathBuf],
        problems: &mut Vec<Problem>,
    ) -> Result<Earlier, Error> {
        let sources = self.sources(paths, problems)?;
        self.read(&sources, self.selection.last.map(Positive::get), problems)
    }

    /// Enough of the other runs in the baseline's folder to show which tests there are.
    pub fn beside_baseline(&self, paths: &[PathBuf]) -> Result<Earlier, Error> {
        let sources = self.sources(paths, &mut Vec::new())?;
        let last = self.selection.last.map(Positive::get);
        let newest = self.read(&sources, last.or(Some(WITNESSING_RUNS)), &mut Vec::new())?;
        let allowed = self.policy.allowed();
        if last.is_some() || newest.has_green_run(WITNESSING_RUNS / 2, &self.judged.info, &allowed)
        {
            return Ok(newest);
        }
        self.read(&sources, None, &mut Vec::new())
    }

    /// The files of each run at `paths`, without the judged ones.
    fn sources(&self, paths: &[PathBuf], problems: &mut Vec<Problem>) -> Result<Sources, Error> {
        let (workspace, mut seen) = (self.loader.workspace, HashSet::default());
        let is_new =
            |path: &&[PathBuf]| workspace.resolve(&path[0]).map_or(true, |real| seen.insert(real));
        let mut found = Vec::new();
        for path in paths.chunks(1).filter(is_new) {
            found.push((path, self.loader.find_if_any(path, problems)?));
        }
        let names: Vec<_> = found.iter().map(|(_, files)| files.names_in_directory()).collect();
        let mut holders: HashMap<&PathBuf, usize> = HashMap::default();
        names.iter().flatten().for_each(|name| *holders.entry(name).or_default() += 1);
        let mut sources = Sources::default();
        for ((path, files), names) in found.into_iter().zip(&names) {
            // Directories that each hold a `linux.xml` are builds, and that file is one of their legs.
            let is_one_run = names.iter().any(|name| holders[name] > 1);
            let more =
                if is_one_run { files.into_one_run(path) } else { files.into_runs(workspace) };
            sources.groups.extend(more.groups);
            sources.recordings.extend(more.recordings);
        }
        sources.leave_out(&mut self.judged.files.clone());
        Ok(sources)
    }

    /// Reads at least the `last` runs that give evidence, and the change's own.
    fn read(
        &self,
        sources: &Sources,
        last: Option<usize>,
        problems: &mut Vec<Problem>,
    ) -> Result<Earlier, Error> {
        let Self { loader, judged, selection, policy, .. } = *self;
        if let Some(earlier) = self.read_newest(sources, last)? {
            return Ok(earlier);
        }
        let mut read =
            loader.read_all(sources, selection.order, false, |run| policy.snapshot(&run))?;
        judged.remove_from(&mut read.runs);
        problems.append(&mut read.problems);
        // Such a run would stay the newest for ever, and its passes would end every red streak.
        let ahead = read.runs.iter().find(|run| judged.is_far_ahead(&run.info, self.now));
        if let Some(run) = ahead.filter(|_| read.order == Order::Time) {
            let message = "it is stamped in the future, so its place among the runs is not known: \
                           remove it, or give --order path";
            problems.push(Problem::new(Code::UnorderedRuns, message).in_report(&run.info.source));
        }
        Ok(Earlier::new(read.runs, &judged.info, selection, |_| true))
    }

    /// Chooses by the headers, so that a long history costs little more than a short one. `None` if all
    /// runs must be read after all, as when a chosen recording is damaged.
    fn read_newest(
        &self,
        sources: &Sources,
        last: Option<usize>,
    ) -> Result<Option<Earlier>, Error> {
        let Self { loader, judged, selection, policy, .. } = *self;
        let Some(listed) = last.and_then(|_| loader.list_runs(sources, selection.order)) else {
            return Ok(None);
        };
        let (mut ours, others): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|run| loader.sees(&run.info));
        judged.remove_from(&mut ours);
        let mut listed = Earlier::new(ours, &judged.info, selection, |run| loader.is_readable(run));
        let (mut chosen, of_change) = listed.take_chosen(&judged.info, last);
        chosen.extend(of_change);
        // A quarantine is not unused if another leg has its test.
        if loader.variant.is_some() && !policy.quarantine.is_empty() {
            let legs =
                group_by(others.into_iter().rev(), |run| run.info.variant().map(str::to_owned));
            chosen.extend(legs.into_iter().flat_map(|runs| runs.into_iter().take(RECENT_RUNS)));
        }
        let read = loader.read_chosen(chosen, selection.order, |run| policy.snapshot(&run))?;
        // Any older run may show that two ids which look like one test are two.
        let read = read.filter(|_| !Aliases::are_possible(&loader.reader.ids()));
        Ok(read.map(|read| listed.with_runs(read.runs)))
    }
}
