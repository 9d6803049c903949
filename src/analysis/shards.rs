//! Dealing out units of work, so that the shards end together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::median::median;

/// A unit's usual time is the median of this many of its newest runs.
const RUNS: usize = 20;

#[derive(Clone, Default)]
pub struct Shard {
    /// Indexes of units, longest first.
    pub units: Vec<usize>,
    /// Whole numbers add up alike on every machine.
    pub milliseconds: u64,
}

/// `times` holds each unit's seconds, oldest first. One that has none counts as a typical one.
pub fn deal(times: &[Vec<f64>], shard_count: usize) -> Vec<Shard> {
    let usual =
        times.iter().map(|times| median(&mut times[times.len().saturating_sub(RUNS)..].to_vec()));
    let usual: Vec<Option<f64>> = usual.collect();
    let typical = median(&mut usual.iter().flatten().copied().collect::<Vec<_>>()).unwrap_or(0.0);
    let milliseconds =
        usual.iter().map(|seconds| (seconds.unwrap_or(typical) * 1000.0).round() as u64);
    let mut longest_first: Vec<(usize, u64)> = milliseconds.enumerate().collect();
    longest_first.sort_by_key(|(_, time)| Reverse(*time));
    let mut shards = vec![Shard::default(); shard_count];
    // Among equally busy shards, that with the fewest units is next, so that none stays empty.
    let mut idlest: BinaryHeap<_> = (0..shard_count).map(|index| Reverse((0, 0, index))).collect();
    for (unit, time) in longest_first {
        let Some(Reverse((_, _, index))) = idlest.pop() else { break };
        let shard = &mut shards[index];
        shard.units.push(unit);
        shard.milliseconds = shard.milliseconds.saturating_add(time);
        idlest.push(Reverse((shard.milliseconds, shard.units.len(), index)));
    }
    shards
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::model::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_unit_is_dealt_once_and_no_shard_is_needlessly_empty(
            times in vec(vec(prop_oneof![Just(0.0), 0.0..99.0, any::<f64>(), Just(f64::INFINITY)], 0..3), 0..12),
            shard_count in 1..6_usize,
        ) {
            let shards = deal(&times, shard_count);
            let mut dealt: Vec<_> = shards.iter().flat_map(|shard| shard.units.clone()).collect();
            dealt.sort_unstable();
            prop_assert_eq!(dealt, Vec::from_iter(0..times.len()));
            let busy = shards.iter().filter(|shard| !shard.units.is_empty()).count();
            prop_assert_eq!(busy, shard_count.min(times.len()));
        }
    }
}
