//! Passes that came from a cache, and so show nothing new of their tests.

use foldhash::HashSet;

use super::snapshot::Snapshot;
use crate::model::Mark;

/// Marks as cached the passes of each report that an earlier one of the `runs` holds too.
///
/// A cached pass that follows a failure is left a pass. It shows that the code is back to what it
/// was, and without it a reverted regression would never end.
pub fn set_cached_aside(runs: &mut [Snapshot], id_count: usize) {
    let (mut seen, mut has_cached) = (HashSet::default(), false);
    for run in runs.iter_mut() {
        let reports = std::mem::take(&mut run.stamped_reports);
        let repeated = reports.iter().filter(|tests| seen.contains(&tests.digest));
        let repeated: HashSet<usize> = repeated.flat_map(|tests| tests.ids()).collect();
        seen.extend(reports.iter().map(|tests| tests.digest));
        if !repeated.is_empty() {
            run.change_marks(|id, mark| match mark {
                Mark::Passed | Mark::Retried if repeated.contains(&id.index()) => Mark::Cached,
                mark => mark,
            });
        }
        has_cached |= run.has_cached;
    }
    let mut is_red = vec![false; if has_cached { id_count } else { 0 }];
    for run in runs.iter_mut().filter(|_| has_cached) {
        if run.tests().any(|(id, mark)| mark == Mark::Cached && is_red[id.index()]) {
            run.change_marks(|id, mark| match mark {
                Mark::Cached if is_red[id.index()] => Mark::Passed,
                mark => mark,
            });
        }
        for (id, mark) in run.tests().filter(|(_, mark)| mark.is_execution()) {
            is_red[id.index()] = mark.is_red();
        }
    }
}
