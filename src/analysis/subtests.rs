//! Tests that fail only because their subtests did, as a parent does in Go.

use std::ptr;

use foldhash::HashMap;

use crate::model::{Case, Ids, Report};
use crate::runners::enclosing_tests;

/// The failures of one test that has no complaint of its own, and those of its subtests.
#[derive(Default)]
pub struct Family {
    pub parents: Vec<usize>,
    pub subtests: Vec<usize>,
}

/// The families among `failures`, as indexes. An inner parent comes before the one around it.
pub fn families<'a>(failures: &[(&'a Report, &'a Case)], ids: &'a Ids) -> Vec<Family> {
    let parts = |&(report, case): &(&'a Report, &'a Case)| {
        let scope = report.scope(case);
        (scope.owner(), case.name(ids))
    };
    let mut by_parent: HashMap<_, Family> = HashMap::default();
    for (index, failure) in failures.iter().enumerate().filter(|(_, f)| has_no_complaint(f.1)) {
        by_parent.entry(parts(failure)).or_default().parents.push(index);
    }
    if by_parent.is_empty() {
        return Vec::new();
    }
    for (index, failure) in failures.iter().enumerate() {
        let (owner, name) = parts(failure);
        for parent in enclosing_tests(name) {
            if let Some(family) = by_parent.get_mut(&(owner, parent)) {
                family.subtests.push(index);
            }
        }
    }
    let cleared = cleared_subtests(failures, ids);
    for (parent, family) in &mut by_parent {
        let report_of = |index: &usize| ptr::from_ref(failures[*index].0);
        // Matrix legs share their ids, so each report must explain its own parent. One that failed
        // more often than its subtests also failed by itself.
        let mut spare: HashMap<*const Report, isize> = HashMap::default();
        family.subtests.iter().for_each(|index| *spare.entry(report_of(index)).or_default() += 1);
        family.parents.iter().for_each(|index| *spare.entry(report_of(index)).or_default() -= 1);
        family.parents.retain(|index| {
            let report = report_of(index);
            spare[&report] + cleared.get(&(report, *parent)).unwrap_or(&0) >= 0
        });
    }
    by_parent.retain(|_, family| (1..=family.subtests.len()).contains(&family.parents.len()));
    let mut families: Vec<_> = by_parent.into_iter().collect();
    families.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    families.into_iter().map(|(_, family)| family).collect()
}

/// A parent's package and name, in one report.
type ParentInReport<'a> = (*const Report, (&'a str, &'a str));

/// How many subtests of each parent a rerun has cleared. A parent may have failed again there through
/// another subtest, which then lies in the rerun's report.
fn cleared_subtests<'a>(
    failures: &[(&'a Report, &'a Case)],
    ids: &'a Ids,
) -> HashMap<ParentInReport<'a>, isize> {
    let failed_again =
        failures.iter().filter(|(_, case)| case.is_red() && case.failed_reruns() > 0);
    let reports: HashMap<_, &Report> =
        failed_again.map(|(report, _)| (ptr::from_ref(*report), *report)).collect();
    let mut cleared = HashMap::default();
    for (key, report) in reports {
        for case in report.cases.iter().filter(|case| case.failed_at_first() && !case.is_red()) {
            for parent in enclosing_tests(case.name(ids)) {
                *cleared.entry((key, (report.scope(case).owner(), parent))).or_default() += 1;
            }
        }
    }
    cleared
}

pub fn has_no_complaint(case: &Case) -> bool {
    let mut faults = case.deciding_faults().peekable();
    faults.peek().is_some() && faults.all(|fault| fault.has_no_complaint)
}
