//! Failures that were run again on the same code.

use foldhash::HashMap;

use crate::model::{Attempt, Case, Code, Outcome, Report, Run, TestId};

/// What a rerun showed of one id.
#[derive(Default)]
struct Again {
    /// The time of each pass.
    passes: Vec<Option<f64>>,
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
            _ if !case.is_red() => {
                again.passes.extend(case.mark().is_pass().then(|| case.seconds()))
            }
            Some(failure) => failure.merge(case.clone()),
            none => *none = Some(case.clone()),
        }
    }
    for case in run.reports.iter_mut().flat_map(|report| &mut report.cases) {
        let Some(again) = results.get_mut(&case.id).filter(|_| case.is_red()) else {
            continue;
        };
        if let Some(failure) = &again.failure {
            let is_first = !std::mem::replace(&mut again.counted, true);
            let faults = failure.faults().filter(|_| is_first).cloned().collect();
            case.add_rerun(Attempt::new(failure.outcome(), failure.seconds(), faults));
        } else if let Some(seconds) = again.passes.pop() {
            case.add_rerun(Attempt::new(Outcome::Passed, seconds, Vec::new()));
        }
    }
    let is_new = |id: TestId| results.get(&id).is_some_and(|a| a.failure.is_some() && !a.counted);
    for report in &mut run.reports {
        report.cases.retain(|case| !is_new(case.id));
    }
    run.problems.extend(rerun.problems.into_iter().filter(|p| p.code != Code::EmptyReport));
    for mut report in rerun.reports {
        run.problems.append(&mut report.problems);
        report.cases.retain(|case| case.is_red() && is_new(case.id));
        if !report.cases.is_empty() {
            run.reports.push(Report { seconds: None, digest: 0, ..report });
        }
    }
}
