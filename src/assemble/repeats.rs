//! Cases that share an id inside one report.

use crate::identity::Origin;
use crate::model::{Case, FullResult, Outcome, Report, enum_with_names, fold_repeats};
use crate::runners::Repeat;

enum_with_names! {
    #[derive(Default)]
    Repeats {
        /// Each is a test of its own, so a pass never cancels a failure.
        #[default]
        Separate = "separate",
        /// They are attempts at one test.
        Retries = "retries",
    }
}

/// Reads repeats as attempts, of which the last that was executed stands. gotestsum writes all
/// failures first, which comes to the same for its reruns.
pub fn fold_retries(report: &mut Report) {
    let cases = std::mem::take(&mut report.cases);
    let settle = |result: &mut FullResult| {
        let last = result.attempts.iter().rfind(|attempt| attempt.outcome != Outcome::Skipped);
        if last.is_some_and(|attempt| attempt.outcome == Outcome::Passed) {
            result.outcome = Outcome::Passed;
        }
    };
    let origins = Origin::of_scopes(report);
    let test = |case: &Case| {
        let may_retry = report.scope(case).runner.quirks().repeat == Repeat::Unknown;
        may_retry.then(|| (case.id, origins[case.scope as usize]))
    };
    report.cases = fold_repeats(cases, test, settle);
}
