//! Reading the gate's history, and choosing the runs in it that count.

use std::path::PathBuf;

use foldhash::HashSet;

use super::own_run::OwnRun;
use super::request::Plan;
use crate::analysis::{Method, Snapshot};
use crate::app::load::{self, Loader};
use crate::app::{Context, Error};
use crate::input::{Depth, Group};
use crate::model::{Code, Ids, Problem, Run};
use crate::policy::Past;
use crate::runs::{Order, is_evidence, is_same_change, remove_own};

/// The runs at `paths`, oldest first and without the judged one.
pub fn read(
    paths: &[PathBuf],
    plan: &Plan,
    loader: &Loader,
    context: &Context,
    own: &OwnRun,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Snapshot>, Error> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    for path in paths
        .chunks(1)
        .filter(|path| context.workspace.resolve(&path[0]).map_or(true, |real| seen.insert(real)))
    {
        match loader.find(path, Depth::Any, true) {
            Ok(files) => found.push((path, files)),
            Err(Error::Input(error)) if error.is_damage() => {
                problems.push(Problem::new(Code::UnreadableHistory, format!("left out: {error}")));
            }
            Err(error) => return Err(error),
        }
    }
    let names: Vec<_> = found.iter().map(|(_, files)| files.names_in_directory()).collect();
    let mut groups: Vec<Group> = Vec::new();
    for (index, (path, files)) in found.into_iter().enumerate() {
        // Directories that each hold a `linux.xml` are builds, and that file is one of their legs.
        let mut others = names.iter().enumerate().filter(|(other, _)| *other != index);
        let is_one_run = others.any(|(_, other)| !other.is_disjoint(&names[index]));
        groups.extend(if is_one_run {
            files.into_one_run(path)
        } else {
            files.into_runs(&context.workspace)
        });
    }
    load::leave_out(&mut groups, &mut own.files.clone());
    let mut past = loader.past(&groups, plan.settings.order, false, |run| plan.snapshot(&run))?;
    remove_own(&mut past.runs, own.info.ci_run.as_ref(), own.content);
    problems.append(&mut past.problems);
    // Such a run would stay the newest for ever, and its passes would end every red streak.
    let ahead = past.runs.iter().find(|run| own.is_far_ahead(&run.info, context.now));
    if let Some(run) = ahead.filter(|_| past.order == Order::Time) {
        let message = "it is stamped in the future, so its place among the runs is not known: \
                       remove it, or give --order path";
        problems.push(Problem::new(Code::UnorderedRuns, message).in_report(&run.info.source));
    }
    Ok(past.runs)
}

/// Sorts the `earlier` runs into evidence and the change's own, and keeps the `last` of the evidence.
pub fn past(
    mut earlier: Vec<Snapshot>,
    run: &Run,
    last: Option<usize>,
    ids: &Ids,
    plan: &Plan,
) -> Past {
    let mut judged = plan.snapshot(run);
    let mut newest_first: Vec<_> = earlier.iter_mut().chain([&mut judged]).rev().collect();
    Snapshot::unify_ids(&mut newest_first, ids);
    let branch =
        plan.evidence_branch(&run.info, &earlier.iter().map(|run| &run.info).collect::<Vec<_>>());
    let (mut evidence, mut own): (Vec<_>, Vec<_>) =
        earlier.into_iter().partition(|other| is_evidence(&other.info, branch.as_deref()));
    own.retain(|other| is_same_change(&other.info, &run.info, branch.as_deref()));
    evidence.drain(..last.map_or(0, |last| evidence.len().saturating_sub(last)));
    Past::new(evidence, own, judged, ids.len(), Method::new(plan.settings.min_runs, false))
}
