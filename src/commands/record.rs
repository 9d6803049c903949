//! `record`: adding one run to a history folder.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};

use super::config::learn_secrets;
use super::ending::Ending;
use super::{Context, Error, GivenBuild};
use crate::analysis::{Totals, run_problems};
use crate::answer::{Problem, RecordAnswer, SCHEMA_VERSION};
use crate::assemble::{Repeats, merge_runs};
use crate::config::non_empty;
use crate::history::Recorder;
use crate::input::Depth;
use crate::model::{self, Code, Completion, Ids, Positive, Run};

#[derive(Debug, Default)]
pub struct RecordRequest {
    pub paths: Vec<PathBuf>,
    pub into: PathBuf,
    pub exit_code: Vec<i64>,
    pub rerun: Vec<PathBuf>,
    pub repeats: Option<Repeats>,
    pub build: GivenBuild,
    pub variant: Option<String>,
    pub keep: Option<Positive>,
}

pub fn record(request: &RecordRequest, context: &Context) -> Result<RecordAnswer, Error> {
    learn_secrets(context);
    let variant = non_empty(request.variant.as_deref());
    let loader = context.loader(request.repeats, variant);
    let found = loader.find(&request.paths, Depth::FolderOnly, false)?;
    let (mut used, matched_paths) = (found.real_paths(), found.parts());
    let given_paths = found.given_paths(&request.paths);
    let mut runs = loader.builds(found, &request.paths)?;
    let reruns = loader.reruns(&request.rerun, &mut used)?;
    let ids = loader.reader.into_ids();
    let exit_codes = request.exit_code.clone();
    let ending = Ending {
        exit_codes,
        given_paths,
        matched_paths,
        reruns,
        applied_reruns: Vec::new(),
        completion: Completion::UNWATCHED,
    };

    let builds = runs.iter().filter(|run| run.info.ci_run.is_some()).count();
    // These flags describe a single run, and so does a report among the recordings.
    let is_one_run = builds < runs.len()
        || !request.exit_code.is_empty()
        || !request.rerun.is_empty()
        || non_empty(request.build.run_id.as_deref()).is_some()
        || non_empty(request.build.commit.as_deref()).is_some();
    let mut removed = Vec::new();
    if !is_one_run {
        // As one run, a pull request's failures could become the evidence of another's branch.
        runs.sort_by_key(|run| {
            (run.info.time(), run.info.recorded.as_ref().map(|recorded| recorded.at))
        });
        for (run, later) in runs.drain(..builds.saturating_sub(1)).zip((1..builds).rev()) {
            // Where runs have one timestamp, the time of their recording orders them.
            let now = context.now.checked_sub(SignedDuration::from_micros(later as i64));
            removed.extend(
                add(run, &ids, &ending, now.unwrap_or(context.now), request, context)?.removed,
            );
        }
    }
    let mut answer = add(merge_runs(runs), &ids, &ending, context.now, request, context)?;
    answer.removed.splice(..0, removed);
    if builds > 1 {
        let outcome = match is_one_run {
            true => {
                "were merged into one run: to keep them apart, give only recordings, and no flag that describes a run"
            }
            false => "were each recorded as a run of their own: this is the newest",
        };
        let message = format!("the paths hold recordings of {builds} builds, which {outcome}");
        let warning = model::Problem::new(Code::OtherRecordings, message);
        answer.problems.extend(Problem::list(vec![warning]));
    }
    Ok(answer)
}

fn add(
    mut run: Run,
    ids: &Ids,
    ending: &Ending,
    now: Timestamp,
    request: &RecordRequest,
    context: &Context,
) -> Result<RecordAnswer, Error> {
    let variant = non_empty(request.variant.as_deref());
    // A recording that is passed on, as from a fork's pull request, stays that of its own build.
    let is_passed_on = run.info.recorded.is_some();
    let known = if is_passed_on { run.info.build() } else { context.build.clone() };
    let build = request.build.over(known)?;
    run.info.set_build(&build);
    let warnings = Vec::from_iter(request.build.ignored_commit(&build));
    let is_unchanged = ending.exit_codes.is_empty() && ending.reruns.is_empty();
    let decision = run.info.decision();
    let reasons = run.info.recorded.as_ref().map(|recorded| recorded.reasons.clone());
    let digests = ending.apply(&mut run, ids, false);
    let recorder = Recorder {
        folder: &request.into,
        keep: request.keep,
        variant,
        build: &context.build,
        content: digests.content,
        evidence: &digests.evidence,
        decision: decision.filter(|_| is_unchanged),
        reasons: reasons.filter(|_| is_unchanged).unwrap_or_default(),
        is_fresh: context.build.is_in_ci && !is_passed_on,
        now,
    };
    let added = recorder.add(&mut run, ids, &context.loader(None, None))?;
    let is_new = added.held.is_none();
    let (run, ids) = added.held.as_ref().map_or((&run, ids), |(run, ids)| (run, ids));
    Ok(RecordAnswer {
        schema_version: SCHEMA_VERSION,
        file: added.file.display().to_string().into(),
        added: is_new,
        totals: Totals::of(run),
        problems: Problem::list([run_problems(run, ids), added.problems, warnings].concat()),
        commit: run.info.commit.clone(),
        branch: run.info.branch.clone(),
        variant: variant.map(Into::into),
        attempt: run.info.attempt(),
        run_id: run.info.run_id().map(Into::into),
        removed: added.removed.iter().map(|file| file.display().to_string().into()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::commands::{FlakyRequest, RunsRequest, flaky};
    use crate::config::Paths;
    use crate::input::Workspace;
    use crate::model::{Build, CiRun};

    /// Records builds, each given as its commit, its attempt and its machine's clock, and returns
    /// the commits of the history, oldest first.
    fn order_of(builds: &[(&str, u32, i64)]) -> Vec<String> {
        let folder = tempfile::TempDir::new().unwrap();
        std::fs::write(folder.path().join("r.xml"), "<testcase name='t'/>").unwrap();
        let context = |(commit, attempt, seconds): (&str, u32, i64)| Context {
            workspace: Workspace::at(folder.path().to_owned()),
            now: Timestamp::from_second(1_800_000_000 + seconds).unwrap(),
            build: Build {
                is_in_ci: true,
                commit: Some(commit.into()),
                ci_run: Some(CiRun { id: commit.into(), attempt }),
                ..Build::default()
            },
            watch: &(),
        };
        let request =
            RecordRequest { paths: vec!["r.xml".into()], into: "h".into(), ..Default::default() };
        for build in builds {
            record(&request, &context(*build)).unwrap();
        }
        let runs = RunsRequest { path_glob: Paths(vec!["h".into()]), ..Default::default() };
        let request = FlakyRequest { runs, ..Default::default() };
        let runs = flaky(&request, &context(("reader", 1, 1000))).unwrap().runs;
        runs.into_iter().filter_map(|run| run.commit).collect()
    }

    #[test]
    fn a_recording_machines_wrong_clock_does_not_reorder_the_history() {
        assert_eq!(order_of(&[("a", 1, 500), ("b", 1, 10), ("c", 1, 5)]), ["a", "b", "c"]);
    }

    #[test]
    fn a_build_that_is_tried_again_takes_its_place_by_its_newest_attempt() {
        assert_eq!(order_of(&[("a", 1, 10), ("b", 1, 20), ("a", 2, 30)]).last().unwrap(), "a");
    }
}
