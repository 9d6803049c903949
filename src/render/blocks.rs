//! Which failures people are shown, so that many with one cause read as one.

use super::document::{Block, Extent, Listed};
use crate::analysis::group_by;
use crate::answer::Test;

/// Fewer failures than this say more one by one than as a group.
const SMALLEST_GROUP: usize = 3;
/// How many of a group's tests are named, unless the user gives a limit.
const EXAMPLES: usize = 5;

/// The largest causes first, but tests that also passed last, so that flakes never crowd out a
/// regression. `hidden` counts the failures that are in none of the blocks. A test that failed only
/// through its subtests is left to them.
pub fn blocks(mut failures: Vec<&Test>, extent: Extent) -> Listed<Block<'_>> {
    let total = failures.len();
    failures.retain(|test| !test.only_echoes_subtests);
    let place = |test: &&Test| (test.finding.is_some(), test.group);
    failures.sort_by_key(place);
    let groups = failures.chunk_by(|a, b| place(a) == place(b));
    let groups = groups.flat_map(|group| group.chunks(block_size(group)));
    let groups: Vec<_> = groups.take(extent.rows()).collect();
    // Every cause is shown before any gets a second example.
    let mut spare = extent.rows() - groups.len();
    let blocks = groups.iter().map(|group| {
        let more = (group.len().min(extent.limit.unwrap_or(EXAMPLES)) - 1).min(spare);
        spare -= more;
        Block { shown: group[..=more].to_vec(), total: group.len() }
    });
    let shown: Vec<_> = blocks.collect();
    let hidden = failures.len() - shown.iter().map(|block| block.total).sum::<usize>();
    Listed { shown, hidden, total }
}

/// All of some `tests` that have no group, with those together that say the very same.
pub fn by_message<'a>(tests: impl Iterator<Item = &'a Test>) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    for same in group_by(tests, |test| test.headline()) {
        let size = block_size(&same);
        blocks.extend(same.chunks(size).map(|tests| Block { shown: tests.to_vec(), total: size }));
    }
    blocks
}

fn block_size(group: &[&Test]) -> usize {
    let is_one_cause = group.len() >= SMALLEST_GROUP && group[0].headline().is_some();
    if is_one_cause { group.len() } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Finding;

    #[test]
    fn a_test_that_never_passed_comes_before_those_that_did() {
        let flake = Test { group: Some(0), finding: Some(Finding::Unconfirmed), ..Test::default() };
        let regression = Test { group: Some(1), ..Test::default() };
        let listed = blocks(vec![&flake, &regression], Extent { limit: Some(1), all: false });
        assert_eq!((listed.shown[0].shown[0].group, listed.hidden), (Some(1), 1));
    }
}
