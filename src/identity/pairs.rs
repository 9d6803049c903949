//! The cases of the same test in two runs.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::aliases::Aliases;
use super::origin::Origin;
use super::test_identity::TestIdentity;
use crate::model::{Case, CaseIndex, Ids, Run, TestId};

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
    pair_up_across_moves(ours, theirs, &aliases, wanted)
}

/// The same for runs of different code, whose `aliases` hold the moves between them.
pub fn pair_up_across_moves(
    ours: &Run,
    theirs: &Run,
    aliases: &Aliases,
    wanted: impl Fn(&Case) -> bool,
) -> Vec<Pair> {
    let wanted = ours.cases().chain(theirs.cases()).filter(|case| wanted(case));
    let mut by_id: HashMap<TestId, [ByOrigin; 2]> =
        wanted.map(|case| (aliases.newest(case.id), Default::default())).collect();
    for (side, run) in [ours, theirs].into_iter().enumerate() {
        for (report, cases) in run.reports.iter().enumerate() {
            let origins = Origin::of_scopes(cases);
            for (index, case) in cases.cases.iter().enumerate() {
                let (id, origin) = aliases.place(case.id, origins[case.scope as usize]);
                if let Some(sides) = by_id.get_mut(&id) {
                    let cases = sides[side].entry(origin).or_default();
                    cases.push(CaseIndex { report, case: index });
                }
            }
        }
    }
    let mut pairs = Vec::new();
    for (id, [ours, mut theirs]) in by_id {
        let [our_origins, their_origins] =
            [&ours, &theirs].map(|side| Vec::from_iter(side.keys().copied()));
        for (origin, ours) in ours {
            let found = TestIdentity::new(id, origin, &our_origins).find_in(&their_origins);
            pairs.push(Pair {
                ours,
                theirs: found.and_then(|found| theirs.remove(&found)).unwrap_or_default(),
            });
        }
        pairs.extend(theirs.into_values().map(|theirs| Pair { ours: Vec::new(), theirs }));
    }
    pairs
}
