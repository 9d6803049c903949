//! Each quarantine with its status, and the command that settles it.

use crate::analysis::Listing;
use crate::answer::QuarantineEntry;
use crate::commands::Context;
use crate::commands::next_step::NextSteps;
use crate::commands::suite::Suite;
use crate::policy::quarantine::{QuarantineStatus, Review, new_ids, review};
use crate::policy::{Quarantine, QuarantineIndex, RECENT_RUNS};

/// In order of status, and then as the config has them.
pub fn review_quarantines(
    entries: &[Quarantine],
    suite: &Suite,
    steps: NextSteps,
    context: &Context,
) -> Vec<QuarantineEntry> {
    review_with_owners(entries, suite, steps, context, |_| Vec::new())
}

/// The same, where `owners_of` gives those of an entry's tests.
pub fn review_with_owners(
    entries: &[Quarantine],
    suite: &Suite,
    steps: NextSteps,
    context: &Context,
    mut owners_of: impl FnMut(&[Listing]) -> Vec<String>,
) -> Vec<QuarantineEntry> {
    let recent = suite.listings(RECENT_RUNS);
    let tests = QuarantineIndex::new(entries).tests_of(recent.iter().copied(), &suite.ids);
    let moved = new_ids(entries, &Vec::from_iter(suite.aliases.moves.renamed()), &suite.ids);
    let reviewed = entries.iter().zip(tests).zip(moved).map(|((entry, tests), moved)| {
        let tests: Vec<_> = tests.into_iter().map(|index| recent[index]).collect();
        let Review { status, is_needless, broken } =
            review(entry, &tests, &suite.history, context.today());
        if recent.is_empty() {
            // With no test at all to go by, no entry is known to be unused.
            let status = Some(status).filter(|status| *status == QuarantineStatus::Expired);
            return QuarantineEntry { status, ..entry.into() };
        }
        let next_step = match broken {
            _ if tests.is_empty() && moved.len() == 1 => {
                steps.quarantine(&Quarantine { test: moved.concat(), file: None, ..entry.clone() })
            }
            _ if is_needless => steps.release(entry),
            Some(test) => steps.explain(&suite.ids.spelling(test)),
            None if status == QuarantineStatus::Expired => steps.quarantine(entry),
            None => None,
        };
        let mut shown = QuarantineEntry { status: Some(status), next_step, ..entry.into() };
        shown.all_owners.extend(owners_of(&tests));
        shown
    });
    let mut reviewed: Vec<_> = reviewed.collect();
    reviewed.sort_by_key(|entry| entry.status);
    reviewed
}
