//! The entries that need attention after a run.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::entry::{Quarantine, RECENT_RUNS};
use super::index::QuarantineIndex;
use super::moved::{matches_by_id, new_ids};
use crate::analysis::{Listing, Snapshot};
use crate::identity::shared_ids;
use crate::model::{Code, Problem, TestId};
use crate::policy::evidence::Evidence;
use crate::text::{brief, some_of};

pub fn problems(index: &QuarantineIndex, evidence: &Evidence) -> Vec<Problem> {
    let (entries, ids) = (index.entries, evidence.ids);
    if entries.is_empty() {
        return Vec::new();
    }
    let cases: Vec<_> = evidence.run.cases_by_report().collect();
    let matches = index.tests_of(cases.iter().map(|(report, case)| Listing::of(report, case)), ids);
    let elsewhere = LazyCell::new(|| match_other_shards(entries, evidence));
    let moved = LazyCell::new(|| new_ids(entries, &former_ids(evidence), ids));
    let problem = |(number, entry): (usize, &Quarantine)| {
        let matched = || matches[number].iter().map(|case| cases[*case]);
        let excused: HashSet<_> =
            matched().filter(|(_, case)| case.is_red()).map(|(_, case)| case.id).collect();
        let (code, what) = if let Some(last) = entry.expired(evidence.today) {
            (Code::QuarantineExpired, format!("ended on {last}: renew or remove it"))
        } else if !excused.is_empty() {
            let shared = shared_ids(matched().filter(|(_, case)| excused.contains(&case.id)), ids)?;
            let advice = "narrow it with `suite`, `file` or `report`, or rename the tests";
            (
                Code::SharedId,
                format!("excuses different tests that share an id ({shared}): {advice}"),
            )
        } else if matches[number].is_empty() && !moved[number].is_empty() {
            let new = some_of(&moved[number], moved[number].len());
            (
                Code::QuarantineUnused,
                format!("names a test that has moved, and is now {new}: rename it"),
            )
        } else if matches[number].is_empty() && !elsewhere[number] {
            let advice = "check its spelling, unless another shard or job runs the test";
            (Code::QuarantineUnused, format!("matches no test of this run: {advice}"))
        } else {
            return None;
        };
        Some(Problem::new(code, format!("the quarantine of \"{}\" {what}", brief(&entry.test))))
    };
    entries.iter().enumerate().filter_map(problem).collect()
}

/// Each id that a move has replaced since the history's runs or the baseline, with the new one.
fn former_ids(evidence: &Evidence) -> Vec<(TestId, TestId)> {
    let judged = evidence.past.and_then(|past| past.history.runs.last());
    let mut former = judged.map(|run| run.former_ids.clone()).unwrap_or_default();
    if let Some(baseline) = evidence.baseline {
        let mut runs = [baseline, evidence.run].map(Snapshot::of);
        former.extend(Snapshot::unify_ids(&mut runs, evidence.ids).moves.renamed());
    }
    former
}

/// For each entry, whether its `test` matches one that runs elsewhere. Only their ids are known.
fn match_other_shards(entries: &[Quarantine], evidence: &Evidence) -> Vec<bool> {
    let matches = matches_by_id(entries, ids_of_other_shards(evidence), evidence.ids);
    matches.iter().map(|tests| !tests.is_empty()).collect()
}

/// The ids that this run lacks, but that the baseline, a recent run or another variant has.
fn ids_of_other_shards(evidence: &Evidence) -> impl Iterator<Item = TestId> {
    // An id that none of the runs below holds was read from another variant's recording.
    let mut runs_elsewhere = vec![evidence.has_variant; evidence.ids.len()];
    for runs in evidence.past.iter().flat_map(|past| [past.evidence(), &past.own_branch]) {
        let runs = Vec::from_iter(runs.iter().filter(|run| run.info.is_build()));
        for (index, run) in runs.iter().enumerate() {
            run.tests()
                .for_each(|(id, _)| runs_elsewhere[id.index()] = index + RECENT_RUNS >= runs.len());
        }
    }
    let in_baseline = evidence.baseline.iter().flat_map(|run| run.cases());
    in_baseline.for_each(|case| runs_elsewhere[case.id.index()] = true);
    evidence.run.cases().for_each(|case| runs_elsewhere[case.id.index()] = false);
    (0..runs_elsewhere.len()).filter(move |index| runs_elsewhere[*index]).map(TestId::at)
}
