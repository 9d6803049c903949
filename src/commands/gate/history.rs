//! Reading the gate's history, and choosing the runs in it that count.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::own_run::OwnRun;
use super::request::Plan;
use crate::analysis::{Method, Snapshot};
use crate::assemble::{
    CodeAge, NO_BRANCH, Order, RunLike, code_ages, is_evidence, is_same_change, remove_own,
};
use crate::commands::load::{self, Listed, Loader};
use crate::commands::{Context, Error};
use crate::identity::Aliases;
use crate::input::{Depth, Group};
use crate::model::{Code, Ids, Positive, Problem, Run, RunInfo};
use crate::policy::{Past, RECENT_RUNS};

/// How many of the newest runs in a baseline's folder are read to see which tests there are. If the
/// newer half of them holds no green run, all are.
const WITNESSING_RUNS: usize = 20;

/// Runs before the judged one, oldest first.
#[derive(Clone)]
pub struct Earlier<T = Snapshot> {
    runs: Vec<T>,
    /// The runs that would give evidence, but are older than the last few. They still show which code
    /// is older than which.
    older: Vec<RunInfo>,
    /// The branch whose runs give evidence. It is chosen among all runs, also those that were not read.
    branch: Option<String>,
}

pub struct HistoryReader<'a> {
    pub plan: &'a Plan<'a>,
    pub loader: &'a Loader<'a>,
    pub context: &'a Context<'a>,
    pub own: &'a OwnRun,
}

impl<T: RunLike> Earlier<T> {
    pub fn new(runs: Vec<T>, judged: &RunInfo, plan: &Plan) -> Self {
        Self::of_headers(runs, judged, plan, |_| true)
    }

    /// Of `runs` that may be damaged further on.
    fn of_headers(
        runs: Vec<T>,
        judged: &RunInfo,
        plan: &Plan,
        is_readable: impl Fn(&T) -> bool,
    ) -> Self {
        let infos: Vec<_> = runs.iter().map(T::info).collect();
        let branch = plan.evidence_branch(judged, &infos, &|index| is_readable(&runs[index]));
        Self { runs, older: Vec::new(), branch }
    }

    /// Whether no branch may give evidence, since none is known to be the default.
    pub fn lacks_default_branch(&self) -> bool {
        self.branch.as_deref() == Some(NO_BRANCH)
    }

    /// Takes out the `last` of the runs that give evidence, and the runs of the judged change itself.
    fn sort_out(&mut self, judged: &RunInfo, last: Option<usize>) -> (Vec<T>, Vec<T>) {
        let branch = self.branch.as_deref();
        let (mut evidence, mut own): (Vec<_>, Vec<_>) =
            self.runs.drain(..).partition(|run| is_evidence(run.info(), branch));
        own.retain(|run| is_same_change(run.info(), judged, branch));
        let older = evidence.drain(..last.map_or(0, |last| evidence.len().saturating_sub(last)));
        self.older.extend(older.map(|run| run.info().clone()));
        (evidence, own)
    }
}

impl Earlier {
    pub fn into_past(mut self, run: &Run, last: Option<usize>, ids: &Ids, plan: &Plan) -> Past {
        let mut judged = plan.snapshot(run);
        let mut newest_first: Vec<_> = self.runs.iter_mut().chain([&mut judged]).rev().collect();
        Snapshot::unify_ids(&mut newest_first, ids);
        let (evidence, own) = self.sort_out(&run.info, last);
        Past::new(
            &self.older,
            evidence,
            own,
            judged,
            ids.len(),
            Method::new(plan.settings.min_runs, false),
        )
    }

    /// Whether one of the `newest` runs that give evidence is green, and ran to its end.
    fn has_green_run(&self, newest: usize, judged: &RunInfo, allowed: &[Code]) -> bool {
        let evidence =
            self.runs.iter().filter(|run| is_evidence(&run.info, self.branch.as_deref()));
        let infos = self.older.iter().chain(evidence.clone().map(|run| &run.info));
        let code_ages = code_ages(&infos.collect::<Vec<_>>(), judged);
        evidence.rev().zip(code_ages.iter().rev()).take(newest).any(|(run, code_age)| {
            *code_age == CodeAge::InOrder
                && run.outline.is_finished(allowed)
                && !run.outline.has_failure
        })
    }
}

impl HistoryReader<'_> {
    pub fn history(&self, problems: &mut Vec<Problem>) -> Result<Earlier, Error> {
        let groups = self.groups(self.plan.history(), problems)?;
        self.read(&groups, self.plan.settings.last.map(Positive::get), problems)
    }

    /// Enough of the other runs in the baseline's folder to show which tests there are.
    pub fn beside_baseline(&self) -> Result<Earlier, Error> {
        let groups = self.groups(self.plan.baseline(), &mut Vec::new())?;
        let last = self.plan.settings.last.map(Positive::get);
        let newest = self.read(&groups, last.or(Some(WITNESSING_RUNS)), &mut Vec::new())?;
        let allowed = self.plan.policy.allowed();
        if last.is_some() || newest.has_green_run(WITNESSING_RUNS / 2, &self.own.info, &allowed) {
            return Ok(newest);
        }
        self.read(&groups, None, &mut Vec::new())
    }

    /// The files of each run at `paths`, without the judged ones.
    fn groups(&self, paths: &[PathBuf], problems: &mut Vec<Problem>) -> Result<Vec<Group>, Error> {
        let workspace = &self.context.workspace;
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        for path in paths
            .chunks(1)
            .filter(|path| workspace.resolve(&path[0]).map_or(true, |real| seen.insert(real)))
        {
            match self.loader.find(path, Depth::Any, true) {
                Ok(files) => found.push((path, files)),
                Err(Error::Input(error)) if error.is_damage() => {
                    problems
                        .push(Problem::new(Code::UnreadableHistory, format!("left out: {error}")));
                }
                Err(error) => return Err(error),
            }
        }
        let names: Vec<_> = found.iter().map(|(_, files)| files.names_in_directory()).collect();
        let mut holders: HashMap<&PathBuf, usize> = HashMap::default();
        names.iter().flatten().for_each(|name| *holders.entry(name).or_default() += 1);
        let mut groups: Vec<Group> = Vec::new();
        for ((path, files), names) in found.into_iter().zip(&names) {
            // Directories that each hold a `linux.xml` are builds, and that file is one of their legs.
            let is_one_run = names.iter().any(|name| holders[name] > 1);
            groups.extend(if is_one_run {
                files.into_one_run(path)
            } else {
                files.into_runs(workspace)
            });
        }
        load::leave_out(&mut groups, &mut self.own.files.clone());
        Ok(groups)
    }

    /// Reads at least the `last` runs that give evidence, and the change's own.
    fn read(
        &self,
        groups: &[Group],
        last: Option<usize>,
        problems: &mut Vec<Problem>,
    ) -> Result<Earlier, Error> {
        let Self { plan, loader, own, .. } = self;
        let listed = last.and_then(|_| loader.list_runs(groups, plan.settings.order));
        if let Some(earlier) =
            listed.map(|listed| self.read_newest(listed, last)).transpose()?.flatten()
        {
            return Ok(earlier);
        }
        let mut past =
            loader.past(groups, plan.settings.order, false, |run| plan.snapshot(&run))?;
        remove_own(&mut past.runs, own.info.ci_run.as_ref(), own.content);
        problems.append(&mut past.problems);
        // Such a run would stay the newest for ever, and its passes would end every red streak.
        let ahead = past.runs.iter().find(|run| own.is_far_ahead(&run.info, self.context.now));
        if let Some(run) = ahead.filter(|_| past.order == Order::Time) {
            let message = "it is stamped in the future, so its place among the runs is not known: \
                           remove it, or give --order path";
            problems.push(Problem::new(Code::UnorderedRuns, message).in_report(&run.info.source));
        }
        Ok(Earlier::new(past.runs, &own.info, plan))
    }

    /// Chooses by the headers, so that a long history costs little more than a short one. `None` if all
    /// runs must be read after all, as when a chosen recording is damaged.
    fn read_newest(
        &self,
        listed: Vec<Listed>,
        last: Option<usize>,
    ) -> Result<Option<Earlier>, Error> {
        let Self { plan, loader, own, .. } = self;
        let (mut ours, others): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|run| loader.sees(&run.info));
        remove_own(&mut ours, own.info.ci_run.as_ref(), own.content);
        let mut listed = Earlier::of_headers(ours, &own.info, plan, |run| loader.is_readable(run));
        let (mut chosen, of_change) = listed.sort_out(&own.info, last);
        chosen.extend(of_change);
        // A quarantine is not unused if another leg has its test.
        if loader.variant.is_some() && !plan.policy.quarantine.is_empty() {
            chosen.extend(recent_of_each_variant(others));
        }
        let past = loader.chosen(chosen, plan.settings.order, |run| plan.snapshot(&run))?;
        // Any older run may show that two ids which look like one test are two.
        let past = past.filter(|_| !Aliases::are_possible(&loader.reader.ids()));
        Ok(past.map(|past| Earlier { runs: past.runs, older: listed.older, branch: listed.branch }))
    }
}

fn recent_of_each_variant(runs: Vec<Listed>) -> impl Iterator<Item = Listed> {
    let mut newer: HashMap<_, usize> = HashMap::default();
    runs.into_iter().rev().filter(move |run| {
        let variant = run.info.recorded.as_ref().and_then(|recorded| recorded.variant.clone());
        *newer.entry(variant).and_modify(|count| *count += 1).or_insert(1) <= RECENT_RUNS
    })
}
