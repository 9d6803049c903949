//! What each owner's tests cost together.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Cost, add_seconds};
use crate::answer::{HealthTest, OwnerCost};
use crate::commands::view::round_to_thousandths;

/// Most red builds first. A build that two of an owner's tests turned red counts once.
pub fn costs_by_owner(tests: &[(HealthTest, &Cost)]) -> Vec<OwnerCost> {
    let mut by_owner: BTreeMap<&str, Vec<&Cost>> = BTreeMap::new();
    for (test, cost) in tests {
        test.owners.iter().for_each(|owner| by_owner.entry(owner).or_default().push(cost));
    }
    let owners = by_owner.into_iter().map(|(owner, costs)| OwnerCost {
        owner: owner.to_owned(),
        tests: costs.len(),
        red_builds: costs.iter().flat_map(|cost| &cost.red_runs).collect::<BTreeSet<_>>().len(),
        seconds_lost: costs
            .iter()
            .map(|cost| cost.seconds_lost)
            .fold(None, add_seconds)
            .map(round_to_thousandths),
    });
    let mut owners: Vec<_> = owners.collect();
    owners.sort_by_key(|owner| std::cmp::Reverse((owner.red_builds, owner.tests)));
    owners
}
