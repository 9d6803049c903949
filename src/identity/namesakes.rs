//! Different tests that have one id in one run.

use foldhash::{HashMap, HashSet};

use super::origin::Origin;
use crate::model::{Case, CaseIndex, Ids, Report, Run, TestId};
use crate::runners::Repeat;
use crate::text::some_of;

/// The `wanted` cases that share their id, suite and file with another, and yet are different tests.
pub fn sharing_a_title(run: &Run, wanted: impl Fn(&Case) -> bool) -> HashSet<CaseIndex> {
    let mut by_title: HashMap<_, Vec<CaseIndex>> = HashMap::default();
    for index in run.find(wanted) {
        let (report, case) = run.at(index);
        let scope = report.scope(case);
        if scope.runner.quirks().repeat == Repeat::OtherTest {
            by_title.entry((index.report, case.id, Origin::of(scope))).or_default().push(index);
        }
    }
    by_title.into_values().filter(|cases| cases.len() > 1).flatten().collect()
}

/// Names the ids that different tests among `cases` share, if there are any.
pub fn shared_ids<'a>(
    cases: impl Iterator<Item = (&'a Report, &'a Case)>,
    ids: &Ids,
) -> Option<String> {
    let mut last: HashMap<TestId, (Origin, &Report)> = HashMap::default();
    let mut shared = Vec::new();
    for (report, case) in cases {
        let (scope, origin) = (report.scope(case), Origin::of(report.scope(case)));
        let Some((other, its_report)) = last.insert(case.id, (origin, report)) else { continue };
        let is_one_title =
            std::ptr::eq(its_report, report) && scope.runner.quirks().repeat == Repeat::OtherTest;
        shared.extend((other != origin || is_one_title).then(|| ids.spelling(case.id)));
    }
    shared.sort_unstable();
    shared.dedup();
    (!shared.is_empty()).then(|| some_of(&shared, shared.len()))
}
