//! Recordings among the gate's own paths that are not of the run to be judged.

use std::path::PathBuf;

use super::request::Plan;
use crate::commands::load::Loader;
use crate::commands::{Context, Error};
use crate::input::{self, File, Found, Match};
use crate::model::{Code, Problem, RunInfo};
use crate::text::brief;

/// A glob may reach the folder that this gate records into.
pub fn leave_out_own_folder(
    found: &mut Found,
    plan: &Plan,
    context: &Context,
) -> Result<(), Error> {
    let Some(to) = &plan.request.record else { return Ok(()) };
    let (folder, matched) = (context.workspace.resolve(&to.folder)?, found.parts());
    found.matches.retain(|found| {
        !found.entry.real.starts_with(&folder) || !found.files.iter().all(File::is_recording)
    });
    if matched > 0 && found.parts() == 0 && !plan.may_lack_reports() {
        return Err(Error::request(
            format!(
                "{}: only the folder of --record matches",
                input::name_of(&plan.request.path.0)
            ),
            "Check the path, and that the tests ran and wrote a report.",
        ));
    }
    Ok(())
}

/// Refuses, or points out, the matches that would be passed over or stand in for missing reports.
pub fn check(
    found: &Found,
    plan: &Plan,
    loader: &Loader,
    problems: &mut Vec<Problem>,
) -> Result<(), Error> {
    let has_reports = !found.files().all(File::is_recording);
    let own_id = plan.own_run_id();
    let mut own_variants = Vec::new();
    for matches in found.matches.chunk_by(|a, b| a.glob == b.glob) {
        let mut holds_this_build = false;
        for matched in matches {
            let Some(headers) = headers(matched, loader)? else {
                holds_this_build |= !matched.files.is_empty();
                continue;
            };
            let own = headers.iter().filter(|run| own_id.is_some() && run.run_id() == own_id);
            own_variants
                .extend(own.clone().filter_map(|run| Some(run.recorded.as_ref()?.variant.clone())));
            holds_this_build |= own.count() > 0;
            problems.extend(other_variant(matched, &headers, loader.variant, has_reports)?);
        }
        if let (Some(glob), Some(id), false) = (&matches[0].glob, own_id, holds_this_build) {
            return Err(Error::request(
                format!(
                    "{}: it matches only recordings of other builds than {}",
                    glob.given.display(),
                    brief(id)
                ),
                "Check that the tests ran and wrote a report. To judge earlier builds, give --runs.",
            ));
        }
    }
    let is_ours = |variant: &Option<String>| variant.as_deref() == loader.variant;
    if let Some(theirs) =
        own_variants.first().filter(|_| !has_reports && !own_variants.iter().any(is_ours))
    {
        let (paths, theirs) =
            (input::name_of(&plan.request.path.0), brief(theirs.as_deref().unwrap_or("(unnamed)")));
        return Err(Error::request(
            format!("{paths}: this build was recorded only as another variant, {theirs}"),
            "Give that as --variant.",
        ));
    }
    Ok(())
}

/// `None` unless the match is nothing but recordings.
fn headers(matched: &Match, loader: &Loader) -> Result<Option<Vec<RunInfo>>, Error> {
    if matched.files.is_empty() || !matched.files.iter().all(File::is_recording) {
        return Ok(None);
    }
    Ok(Some(loader.reader.headers(&matched.files).into_iter().collect::<Result<_, _>>()?))
}

fn other_variant(
    matched: &Match,
    headers: &[RunInfo],
    ours: Option<&str>,
    has_reports: bool,
) -> Result<Option<Problem>, Error> {
    let mut variants =
        headers.iter().filter_map(|run| run.recorded.as_ref()).map(|r| r.variant.as_deref());
    let Some(theirs) = variants.clone().next().filter(|_| variants.all(|theirs| theirs != ours))
    else {
        return Ok(None);
    };
    let name = matched.entry.name();
    let cause = format!(
        "it was recorded as variant {}, and is not judged",
        brief(theirs.unwrap_or("(unnamed)"))
    );
    if has_reports && !matched.is_directory {
        return Err(Error::request(
            format!("{name}: {cause}"),
            "Gate each variant by itself, with --variant.",
        ));
    }
    Ok(Some(Problem::new(Code::OtherRecordings, cause).in_report(&name)))
}

/// The files of the other builds that lie beside this one's recordings. They are not judged, and so
/// may be its history.
pub fn of_other_builds(found: &Found, plan: &Plan, loader: &Loader) -> Vec<PathBuf> {
    let Some(own_id) = plan.own_run_id().filter(|_| !plan.history().is_empty()) else {
        return Vec::new();
    };
    let files: Vec<File> = found.files().filter(|file| file.is_recording()).cloned().collect();
    let builds =
        loader.reader.headers(&files).into_iter().zip(files).filter_map(|(header, file)| {
            let header = header.ok()?;
            let is_seen = header.recorded.as_ref()?.variant.as_deref() == loader.variant;
            is_seen.then_some((header.run_id()? == own_id, file.real))
        });
    let (own, others): (Vec<_>, Vec<_>) = builds.partition(|(is_own, _)| *is_own);
    others.into_iter().filter(|_| !own.is_empty()).map(|(_, path)| path).collect()
}
