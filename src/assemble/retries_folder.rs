//! Microsoft.Testing.Platform's `--retry-failed-tests`. It writes each attempt to `Retries/ID/NUMBER`
//! in the folder of results, and moves or copies the last one up. Only the first holds every test.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::rerun::{Reach, Rerun, apply_rerun};
use crate::model::{Ids, Report, Run, TestId};

/// Makes one result of each test's attempts.
pub fn join_retries(run: &mut Run, ids: &Ids) {
    // Several test projects and frameworks may share a folder, each with an id of its own.
    let mut series: BTreeMap<PathBuf, BTreeMap<u32, Vec<Report>>> = BTreeMap::new();
    for report in run.reports.extract_if(.., |report| attempt_of(report).is_some()) {
        let Some((folder, number)) = attempt_of(&report) else { continue };
        series.entry(folder.to_owned()).or_default().entry(number).or_default().push(report);
    }
    let mut all = Vec::new();
    for (folder, attempts) in series {
        let earlier = || attempts.values().flatten();
        let tests: HashSet<_> = earlier().flat_map(tests_of).collect();
        let is_beside =
            |report: &Report| Path::new(&report.source).parent() == folder.ancestors().nth(2);
        let copies = run
            .reports
            .extract_if(.., |it| is_beside(it) && earlier().any(|kept| is_copy(it, kept)))
            .count();
        let may_be_last = |report: &Report| {
            is_beside(report) && tests_of(report).any(|test| tests.contains(&test))
        };
        // If the last was copied, or two reports may be it, a pass there may be another run's.
        let is_known =
            copies == 0 && run.reports.iter().filter(|report| may_be_last(report)).count() == 1;
        let last =
            Vec::from_iter(run.reports.extract_if(.., |report| is_known && may_be_last(report)));
        all.push(join(attempts.into_values().chain([last]), ids));
    }
    for joined in all {
        run.reports.extend(joined.reports);
        run.problems.extend(joined.problems);
    }
}

/// Each with its assembly and its framework.
fn tests_of(report: &Report) -> impl Iterator<Item = (TestId, Arc<str>)> {
    report.cases.iter().map(|case| (case.id, report.scope(case).suites.clone()))
}

/// The folder `Retries/ID`, and the attempt's number.
fn attempt_of(report: &Report) -> Option<(&Path, u32)> {
    let attempt = Path::new(&report.source).parent()?;
    let number = attempt.file_name()?.to_str()?.parse().ok()?;
    let series = attempt.parent()?;
    series.parent()?.ends_with("Retries").then_some((series, number))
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
