//! Cases that share an id inside one report.

use crate::model::{Case, Outcome, Report, enum_with_names, fold_repeats};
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
    let settle = |case: &mut Case, passed: bool| {
        if passed && case.outcome.is_red() {
            case.mark_passed_on_retry();
        } else if passed {
            case.outcome = Outcome::Passed;
        }
    };
    report.cases = fold_repeats(
        cases,
        |case| report.scope(case).runner.quirks().repeat() == Repeat::Unknown,
        settle,
    );
}
