//! The cases that some runners make up when a filter has left them no test.

use crate::formats::builder::Builder;
use crate::model::{Case, Code, Problem};
use crate::runners;

/// Removes the cases from `first` on, if they are all placeholders.
pub fn drop_placeholders(builder: &mut Builder, first: usize) {
    let is_placeholder = |case: &Case| {
        let id = builder.ids.spelling(case.id);
        let is_made_up = |fault| runners::all().any(|it| (it.stands_for_no_test)(&id, fault));
        case.faults().next().is_some() && case.faults().all(is_made_up)
    };
    let cases = &builder.report.cases[first..];
    if !cases.iter().all(is_placeholder) {
        return;
    }
    let has_failure = cases.iter().any(Case::is_red);
    builder.report.cases.truncate(first);
    if has_failure {
        // A file that does not load may leave the same case.
        let message = "the runner found no test here: if a filter left them all out, \
                       only its exit code of 0 can show that";
        let problem = Problem::new(Code::SuiteError, message);
        builder.problem_unless_known(Problem { yields_to_exit_code: true, ..problem });
    }
}
