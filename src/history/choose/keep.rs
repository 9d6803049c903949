//! Which recordings `--keep` removes.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::branch::is_same_change;
use super::builds::{Listed, join_parts};
use super::order::sort;
use crate::input::Error;
use crate::model::{Build, RunInfo};

/// Whether the CI says that this is a build of a pull request, or of another branch than its default.
fn is_change_in_ci(run: &RunInfo, build: &Build) -> bool {
    let branches = run.branch.as_ref().zip(build.default_branch.as_ref());
    build.is_in_ci
        && (run.target.is_some() || branches.is_some_and(|(own, default)| own != default))
}

/// Runs that name no branch are one line of their own.
fn is_same_line(run: &RunInfo, new: &RunInfo) -> bool {
    run.target == new.target
        && (is_same_change(run, new, None) || run.branch.is_none() && new.branch.is_none())
}

/// The files of all but the newest `keep` runs of each variant, among those of the `new` recording's
/// branch or pull request. Its own run stays, and so do the earlier attempts of a build that does,
/// since a later one may be partial. The rounds of hunts are counted apart from the builds.
///
/// Other runs never count towards these. Otherwise a busy default branch would push out a change's
/// reds, and the next one would be excused as the first of a streak. A change in CI trims the others
/// by themselves, since each of its builds brings another copy of its target's history.
pub fn surplus(
    parts: Vec<Listed>,
    keep: usize,
    (new_key, new): (u128, &RunInfo),
    build: &Build,
) -> Result<Vec<PathBuf>, Error> {
    let is_new = |part: &&Listed| part.info.recorded.as_ref().is_some_and(|r| r.key == new_key);
    let new_files: Vec<_> =
        parts.iter().filter(is_new).map(|part| part.files[0].given.clone()).collect();
    let trims_others = is_change_in_ci(new, build);
    let mut runs = join_parts(parts);
    sort(&mut runs, None)?;
    let mut newer: HashMap<_, usize> = HashMap::default();
    let (mut kept_builds, mut surplus) = (HashSet::default(), Vec::new());
    for Listed { info, files } in runs.into_iter().rev() {
        let is_own = is_same_line(&info, new);
        if !is_own && !trims_others {
            continue;
        }
        let is_build = info.is_build();
        let variant = info.recorded.and_then(|recorded| recorded.variant);
        let build = info.ci_run.map(|run| (run.id, variant.clone()));
        let count = newer.entry((variant, is_own, is_build)).or_default();
        *count += 1;
        if *count <= keep || files.iter().any(|file| new_files.contains(&file.given)) {
            kept_builds.extend(build);
        } else if build.is_none_or(|build| !kept_builds.contains(&build)) {
            surplus.extend(files.into_iter().map(|file| file.given));
        }
    }
    Ok(surplus)
}
