//! Keeping apart the namesakes of two packages, whose runners each spell a path from their own root.

use crate::input::Reader;
use crate::model::{Ids, Run};

/// Puts `prefix` ahead of each id, and notes what the runner itself called the test.
pub fn add_to_ids(run: &mut Run, prefix: &str, reader: &Reader) {
    let (mut ids, mut longer) = (reader.ids(), Ids::default());
    let own_ids = Vec::from_iter(run.cases().map(|case| case.id));
    for report in run.reports.iter_mut().filter(|_| !prefix.is_empty()) {
        for scope in report.scopes.iter_mut().filter(|scope| !scope.owner().is_empty()) {
            let path = scope.owner().trim_start_matches("./");
            scope.classname =
                [&scope.owner()[..scope.owner().len() - path.len()], prefix, path].concat().into();
        }
        for case in &mut report.cases {
            case.rename(longer.push(&report.scopes[case.scope as usize], case.name(&ids)));
        }
    }
    if let Some(numbers) = (!prefix.is_empty()).then(|| ids.adopt(longer)).flatten() {
        let cases = run.reports.iter_mut().flat_map(|report| &mut report.cases);
        cases.for_each(|case| case.id = numbers[case.id.index()]);
    }
    for (own, case) in own_ids.into_iter().zip(run.cases()) {
        ids.short_ids.add(own, case.id);
    }
}
