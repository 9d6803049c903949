//! Suite hooks that a runner lists as cases. They run even after it has stopped at a failure.

use crate::model::{Ids, Report};
use crate::runners::is_hook;

pub fn note_closing_hooks(report: &mut Report, ids: &Ids) {
    let executed = report.cases.iter().rev().filter(|case| case.mark().is_execution());
    let hooks = executed.take_while(|case| is_hook(case.name(ids)));
    report.closing_hooks = hooks.map(|case| case.id).collect();
}
