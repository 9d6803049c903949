//! The cases of the same test in two runs.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::aliases::Aliases;
use super::browser::are_other_browsers;
use super::origin::Origin;
use super::test_identity::TestIdentity;
use crate::model::{Case, CaseIndex, Ids, Run, Scope, TestId};

/// One test's cases in our run and in theirs. Either may be empty.
#[derive(Default)]
pub struct Pair {
    pub ours: Vec<CaseIndex>,
    pub theirs: Vec<CaseIndex>,
}

type ByOrigin = BTreeMap<Origin, Vec<CaseIndex>>;

/// Pairs up the tests of each id that has a `wanted` case in either run, in no particular order.
pub fn pair_up(ours: &Run, theirs: &Run, ids: &Ids, wanted: impl Fn(&Case) -> bool) -> Vec<Pair> {
    let aliases = Aliases::find([ours, theirs].map(|run| run.cases().map(|case| case.id)), ids);
    let wanted = ours.cases().chain(theirs.cases()).filter(|case| wanted(case));
    let mut by_id: HashMap<TestId, [ByOrigin; 2]> =
        wanted.map(|case| (aliases.newest(case.id), Default::default())).collect();
    for (side, run) in [ours, theirs].into_iter().enumerate() {
        for (report, cases) in run.reports.iter().enumerate() {
            let origins = Origin::of_scopes(cases);
            for (index, case) in cases.cases.iter().enumerate() {
                if let Some(sides) = by_id.get_mut(&aliases.newest(case.id)) {
                    let cases = sides[side].entry(origins[case.scope as usize]).or_default();
                    cases.push(CaseIndex { report, case: index });
                }
            }
        }
    }
    let (our_run, their_run) = (ours, theirs);
    let mut pairs = Vec::new();
    for (id, [ours, mut theirs]) in by_id {
        let [our_origins, their_origins] =
            [&ours, &theirs].map(|side| Vec::from_iter(side.keys().copied()));
        for (origin, ours) in ours {
            let found = TestIdentity::new(id, origin, &our_origins).find_in(&their_origins);
            let is_other_test = |found: &Origin| {
                let theirs = theirs.get(found).and_then(|theirs| scope(their_run, theirs));
                *found != origin && scope(our_run, &ours).zip(theirs).is_some_and(hold_other_tests)
            };
            let found = found.filter(|found| !is_other_test(found));
            pairs.push(Pair {
                ours,
                theirs: found.and_then(|found| theirs.remove(&found)).unwrap_or_default(),
            });
        }
        pairs.extend(theirs.into_values().map(|theirs| Pair { ours: Vec::new(), theirs }));
    }
    pairs
}

/// The scope of the first of `cases`, which have one origin.
fn scope<'a>(run: &'a Run, cases: &[CaseIndex]) -> Option<&'a Scope> {
    cases.first().map(|case| run.at(*case)).map(|(report, case)| report.scope(case))
}

/// A suite may change from run to run, unless it stands for a browser or a .NET framework.
fn hold_other_tests((ours, theirs): (&Scope, &Scope)) -> bool {
    let suites = [&*ours.suites, &theirs.suites];
    are_other_browsers(suites) || ours.runner.quirks().hold_other_tests(suites)
}
