//! Which of very many globs match a path, without trying each.
//!
//! A glob is tried only on paths that hold its rarest piece of plain text. The globset crate would
//! not do: it tries every glob with the path's extension in turn, and tests share their extension.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use glob::{MatchOptions, Pattern};

const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

pub struct Globs {
    /// A group matches if any of its globs does.
    groups: Vec<Vec<Pattern>>,
    /// Finds the pieces. `None` if they are too many, in which case every group is tried.
    finder: Option<AhoCorasick>,
    groups_by_piece: Vec<Vec<usize>>,
}

impl Globs {
    pub fn new(groups: Vec<Vec<Pattern>>) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        for piece in groups.iter().flatten().flat_map(plain_pieces) {
            *uses.entry(piece).or_default() += 1;
        }
        let mut by_piece: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, group) in groups.iter().enumerate() {
            for glob in group {
                let rarest =
                    plain_pieces(glob).min_by_key(|piece| (uses.get(piece), Reverse(piece.len())));
                by_piece.entry(rarest.unwrap_or("/")).or_default().push(index);
            }
        }
        let finder = AhoCorasick::new(by_piece.keys()).ok();
        Self { finder, groups_by_piece: by_piece.into_values().collect(), groups }
    }

    /// The indexes of the groups that match, in rising order.
    pub fn matching(&self, path: &str) -> impl Iterator<Item = usize> {
        self.candidates(path).into_iter().filter(move |index| {
            self.groups[*index].iter().any(|glob| glob.matches_with(path, OPTIONS))
        })
    }

    fn candidates(&self, path: &str) -> BTreeSet<usize> {
        let Some(finder) = &self.finder else { return (0..self.groups.len()).collect() };
        // With a slash ahead, since `**/a` matches `a`.
        let path = format!("/{path}");
        let found = finder.find_overlapping_iter(&path);
        found.flat_map(|piece| &self.groups_by_piece[piece.pattern()]).copied().collect()
    }
}

/// Text that is in every path that the glob matches. All between the outermost brackets is passed
/// over, since a range may hold any character.
fn plain_pieces(glob: &Pattern) -> impl Iterator<Item = &str> {
    let text = glob.as_str();
    let (before, rest) = text.split_once('[').unwrap_or((text, ""));
    let after = rest.rsplit_once(']').map_or("", |(_, after)| after);
    let pieces = [before, after].into_iter().flat_map(|part| part.split(['*', '?']));
    pieces.filter(|piece| !piece.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_path_is_tried_on_few_of_many_globs() {
        for shape in ["**/tests/*_mN.py", "tests/test_mN.py", "tests/**/[a-z]est_mN.*", "*/*mN.py"]
        {
            let glob = |n: usize| vec![Pattern::new(&shape.replace('N', &n.to_string())).unwrap()];
            let globs = Globs::new((0..5000).map(glob).collect());
            assert_eq!(globs.candidates("tests/test_m123.py"), [123].into(), "{shape}");
            assert!(globs.matching("tests/test_m123.py").eq([123]), "{shape}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_glob_that_matches_is_passed_over(
            texts in prop::collection::vec(r"(a|b|é|/|\*|\?|\*\*/|/\*\*|\[ab\]|\[!a\]|\[\]\]|\]){1,5}", 0..60),
            paths in prop::collection::vec(r"[abé\]]{1,2}(/[abé\]]{1,2}){0,2}", 20),
        ) {
            let all: Vec<_> = texts.iter().flat_map(|text| Pattern::new(text)).collect();
            let globs = Globs::new(all.iter().map(|glob| vec![glob.clone()]).collect());
            for path in &paths {
                let wanted = (0..all.len()).filter(|index| all[*index].matches_with(path, OPTIONS));
                prop_assert_eq!(Vec::from_iter(globs.matching(path)), Vec::from_iter(wanted));
            }
        }
    }
}
