//! Tests that fail only because their subtests did, as a parent does in Go.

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
    // A parent that failed more often than its subtests also failed by itself.
    by_parent.retain(|_, family| family.subtests.len() >= family.parents.len());
    let mut families: Vec<_> = by_parent.into_iter().collect();
    families.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    families.into_iter().map(|(_, family)| family).collect()
}

pub fn has_no_complaint(case: &Case) -> bool {
    let mut faults = case.deciding_faults().peekable();
    faults.peek().is_some() && faults.all(|fault| fault.has_no_complaint)
}
