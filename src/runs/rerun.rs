//! Failures that were run again on the same code.

use foldhash::HashMap;

use crate::model::{Case, Code, Report, Run, TestId};

/// What a rerun showed of one id.
#[derive(Default)]
struct Again {
    passes: usize,
    /// One of its failing cases, with the faults of them all.
    failure: Option<Case>,
    /// The run already has a failing case for it.
    counted: bool,
}

/// Clears one failure for each pass in `rerun`, unless the id also failed there.
///
/// A test that fails only in the rerun joins the run as a failure: a runner that stopped early
/// the first time gets further the second.
pub fn apply_rerun(run: &mut Run, rerun: Run) {
    let mut results: HashMap<TestId, Again> = HashMap::default();
    for case in rerun.cases() {
        let again = results.entry(case.id).or_default();
        match &mut again.failure {
            _ if !case.outcome.is_red() => again.passes += usize::from(case.mark().is_pass()),
            Some(failure) => failure.merge(case.clone()),
            none => *none = Some(case.clone()),
        }
    }
    for case in run.reports.iter_mut().flat_map(|report| &mut report.cases) {
        let Some(again) = results.get_mut(&case.id).filter(|_| case.outcome.is_red()) else {
            continue;
        };
        if let Some(failure) = &again.failure {
            let notes = case.notes.get_or_insert_default();
            notes.failed_reruns += 1;
            if !std::mem::replace(&mut again.counted, true) {
                notes.faults.extend_from_slice(failure.faults());
            }
        } else if again.passes > 0 {
            again.passes -= 1;
            case.mark_passed_on_retry();
        }
    }
    let is_new = |id: TestId| results.get(&id).is_some_and(|a| a.failure.is_some() && !a.counted);
    for report in &mut run.reports {
        report.cases.retain(|case| !is_new(case.id));
    }
    run.problems.extend(rerun.problems.into_iter().filter(|p| p.code != Code::EmptyReport));
    for mut report in rerun.reports {
        run.problems.append(&mut report.problems);
        report.cases.retain(|case| case.outcome.is_red() && is_new(case.id));
        if !report.cases.is_empty() {
            run.reports.push(Report { seconds: None, digest: 0, ..report });
        }
    }
}
