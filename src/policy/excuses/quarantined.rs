//! Whether an entry of the quarantine holds for a failure.

use crate::analysis::Listing;
use crate::model::CaseIndex;
use crate::policy::evidence::{Evidence, Ruling};
use crate::policy::quarantine::QuarantineIndex;

/// `None` if no entry is about this test.
pub fn rule(index: &QuarantineIndex, evidence: &Evidence, failure: CaseIndex) -> Option<Ruling> {
    let (report, case) = evidence.run.at(failure);
    let entries = index.about(Listing::of(report, case), evidence.ids);
    let mut entries = entries.iter().map(|entry| &index.entries[*entry]);
    let Some(entry) = entries.clone().find(|entry| entry.expired(evidence.today).is_none()) else {
        return Some(Err(format!("Its quarantine ended on {}.", entries.next()?.expires?)));
    };
    let owner = entry.owner.as_ref().map(|owner| format!(" for {owner}"));
    let until = entry.expires.map(|last| format!(" until {last}"));
    let (owner, until) = (owner.unwrap_or_default(), until.unwrap_or_default());
    Some(Ok(format!("Quarantined{owner}{until}: {}", entry.reason)))
}
