//! Which new class or file has taken the place of one that is gone, by the names of their tests.

use foldhash::HashMap;

use super::origin::Origin;
use super::platform::Platform;
use crate::model::TestId;

/// A name that more new groups have than this is taken to be in all, so that the cost stays linear.
const MOST_HOLDERS: usize = 32;
/// One name may be shared by chance, as `test_smoke` is.
const FEWEST_OWN_NAMES: usize = 2;

/// A test in another browser is another test.
type Name = (u64, Platform);
type Test = (TestId, Origin);

/// The tests of one class or file. `None` stands for several that have one name.
#[derive(Default)]
pub struct Group(HashMap<Name, Option<Test>>);

impl Group {
    pub fn add(&mut self, name: Name, test: Test) {
        self.0.entry(name).and_modify(|known| *known = None).or_insert(Some(test));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Its tests, each with its namesake in the `other`.
    pub fn pairs_with(&self, other: &Self) -> impl Iterator<Item = (Test, Test)> {
        self.0.iter().filter_map(|(name, test)| test.zip(*other.0.get(name)?))
    }
}

/// The indexes of two groups that fit each other and no third.
pub struct Successor {
    pub old: usize,
    pub new: usize,
    /// They share too few names that no other group has, or the new one mostly holds other tests.
    pub is_guess: bool,
}

/// `names` are those of all the tests in the run that brought the `new` groups.
pub fn successors(
    old: &[&Group],
    new: &[Group],
    names: impl Iterator<Item = Name>,
) -> Vec<Successor> {
    let mut holders: HashMap<Name, Vec<usize>> = HashMap::default();
    for (index, group) in new.iter().enumerate() {
        group.0.keys().for_each(|name| holders.entry(*name).or_default().push(index));
    }
    let fitting = Vec::from_iter(old.iter().map(|group| fitting(group, &holders)));
    let mut claims = vec![0; new.len()];
    fitting.iter().flatten().for_each(|index| claims[*index] += 1);
    let only_fits = fitting.iter().enumerate().filter_map(|(index, fitting)| match fitting[..] {
        [only] if claims[only] == 1 => Some((index, only)),
        _ => None,
    });
    let only_fits = Vec::from_iter(only_fits);
    if only_fits.is_empty() {
        return Vec::new();
    }
    let mut uses: HashMap<Name, usize> = HashMap::default();
    let all_names = old.iter().flat_map(|group| group.0.keys().copied()).chain(names);
    for name in all_names.filter(|name| holders.contains_key(name)) {
        *uses.entry(name).or_default() += 1;
    }
    let successor = |(old_index, new_index): (usize, usize)| {
        let (old, new) = (old[old_index], &new[new_index]);
        let shared = || old.0.keys().filter(|name| new.0.contains_key(name));
        let (count, own) = (shared().count(), shared().filter(|name| uses[name] == 2).count());
        let is_guess = own < FEWEST_OWN_NAMES || count * 2 <= new.len();
        (count * 2 > old.len()).then_some(Successor { old: old_index, new: new_index, is_guess })
    };
    only_fits.into_iter().filter_map(successor).collect()
}

/// The new groups that may have most of the names of `old`. Empty too if any may.
fn fitting(old: &Group, holders: &HashMap<Name, Vec<usize>>) -> Vec<usize> {
    let (mut shared, mut common) = (HashMap::<usize, usize>::default(), 0);
    for holders in old.0.keys().filter_map(|name| holders.get(name)) {
        if holders.len() > MOST_HOLDERS {
            common += 1;
        } else {
            holders.iter().for_each(|index| *shared.entry(*index).or_default() += 1);
        }
    }
    let is_most = |count: usize| count * 2 > old.len();
    shared.retain(|_, count| is_most(*count + common) && !is_most(common));
    shared.into_keys().collect()
}
