//! Microsoft.Testing.Platform's `--retry-failed-tests`. It writes each attempt to `Retries/ID/NUMBER`
//! in the folder of results, and moves or copies the last one up. Only the first holds every test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::rerun::{Reach, Rerun, apply_rerun};
use crate::model::{Ids, Report, Run};

/// Makes one result of each test's attempts.
pub fn join_retries(run: &mut Run, ids: &Ids) {
    // Several test projects may share a folder. Their assemblies tell their tests apart.
    let mut folders: BTreeMap<PathBuf, BTreeMap<u32, Vec<Report>>> = BTreeMap::new();
    for report in run.reports.extract_if(.., |report| attempt_of(report).is_some()) {
        let Some((folder, number)) = attempt_of(&report) else { continue };
        folders.entry(folder.to_owned()).or_default().entry(number).or_default().push(report);
    }
    for (folder, attempts) in folders {
        let earlier = || attempts.values().flatten();
        let tests: HashSet<_> = earlier().flat_map(|it| &it.cases).map(|case| case.id).collect();
        let is_last = |report: &mut Report| {
            Path::new(&report.source).parent() == Some(&folder)
                && report.cases.iter().any(|case| tests.contains(&case.id))
        };
        let mut last = Vec::from_iter(run.reports.extract_if(.., is_last));
        last.retain(|report| !earlier().any(|kept| is_copy(report, kept)));
        let joined = join(attempts.into_values().chain([last]), ids);
        run.reports.extend(joined.reports);
        run.problems.extend(joined.problems);
    }
}

/// The folder of results, and the attempt's number.
fn attempt_of(report: &Report) -> Option<(&Path, u32)> {
    let attempt = Path::new(&report.source).parent()?;
    let number = attempt.file_name()?.to_str()?.parse().ok()?;
    let retries = attempt.parent()?.parent().filter(|folder| folder.ends_with("Retries"))?;
    Some((retries.parent()?, number))
}

fn is_copy(ours: &Report, theirs: &Report) -> bool {
    let [our_marks, their_marks] =
        [ours, theirs].map(|report| report.cases.iter().map(|case| (case.id, case.mark())));
    ours.started.is_some()
        && (ours.started, &ours.problems) == (theirs.started, &theirs.problems)
        && our_marks.eq(their_marks)
}

/// A later attempt clears a failure on the terms of a rerun.
fn join(attempts: impl Iterator<Item = Vec<Report>>, ids: &Ids) -> Run {
    let mut attempts = attempts.map(|reports| Run { reports, ..Run::default() });
    let mut run = attempts.next().unwrap_or_default();
    for attempt in attempts.filter(|attempt| !attempt.reports.is_empty()) {
        apply_rerun(
            &mut run,
            Rerun { run: attempt, commits: Vec::new(), reach: Reach::Whole },
            ids,
        );
    }
    // They are the runner's own retries, and its exit code is that of the last.
    for case in run.find(|case| !case.attempts().is_empty()) {
        let attempts = &mut run.case_mut(case).full_result_mut().attempts;
        attempts.iter_mut().for_each(|attempt| attempt.is_rerun = false);
    }
    run
}
