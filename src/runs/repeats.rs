//! Cases that share an id inside one report.

use crate::model::{Case, Notes, Outcome, Report, enum_with_names, fold_repeats};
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

/// Reads repeats as retries. Their order means nothing: gotestsum writes the failures first.
pub fn fold_retries(report: &mut Report) {
    let cases = std::mem::take(&mut report.cases);
    let settle = |notes: &mut Notes| {
        if notes.attempts.iter().any(|attempt| attempt.outcome == Outcome::Passed) {
            notes.outcome = Outcome::Passed;
        }
    };
    let may_retry = |case: &Case| report.scope(case).runner.quirks().repeat() == Repeat::Unknown;
    report.cases = fold_repeats(cases, |case| may_retry(case).then_some(case.id), settle);
}
