//! Finding a test of one run in another. Every comparison of two runs asks [`TestIdentity::find_in`].

use super::origin::Origin;
use crate::model::TestId;

/// One test of one run, with all that it takes to find it in another.
#[derive(Clone, Copy)]
pub struct TestIdentity<'a> {
    pub id: TestId,
    origin: Origin,
    /// Those of all the tests that have this id in its run.
    origins_of_id: &'a [Origin],
    is_id_shared: bool,
}

impl<'a> TestIdentity<'a> {
    pub fn new(id: TestId, origin: Origin, origins_of_id: &'a [Origin]) -> Self {
        Self { id, origin, origins_of_id, is_id_shared: origins_of_id.len() != 1 }
    }

    /// Takes in whether a third run shows that different tests have this id.
    pub fn shared_elsewhere(self, is_shared: bool) -> Self {
        Self { is_id_shared: self.is_id_shared || is_shared, ..self }
    }

    /// Which of the origins that the id has in another run is this test's. They are sorted.
    pub fn find_in(self, theirs: &[Origin]) -> Option<Origin> {
        match theirs {
            _ if theirs.binary_search(&self.origin).is_ok() => Some(self.origin),
            // A suite's name may depend on the shard or the filter, so for an id that no tests
            // share it does not matter.
            [only] if !self.is_id_shared => {
                self.origin.may_be_but_for_suite(*only).then_some(*only)
            }
            _ => {
                let found = only_one(theirs.iter().filter(|their| self.origin.may_be(**their)))?;
                let ours = self.origins_of_id.iter().filter(|ours| ours.may_be(*found));
                only_one(ours).and(Some(*found))
            }
        }
    }
}

fn only_one<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Scope;

    /// Which of `theirs` the first of `ours` is. Each is `suite:file`.
    fn found(ours: &str, theirs: &str) -> Option<usize> {
        let origin = |pair: &str| {
            let (suites, file) = pair.split_once(':').unwrap();
            Origin::of(&Scope { suites: suites.into(), file: file.into(), ..Scope::default() })
        };
        let [ours, theirs] = [ours, theirs].map(|text| Vec::from_iter(text.split(' ').map(origin)));
        let mut sorted = theirs.clone();
        sorted.sort_unstable();
        let found = TestIdentity::new(TestId::at(0), ours[0], &ours).find_in(&sorted)?;
        theirs.iter().position(|origin| *origin == found)
    }

    #[test]
    fn a_test_is_found_only_where_no_other_could_be_meant() {
        for (ours, theirs, wanted) in [
            ("shard1:", "shard2:", Some(0)),
            ("Chrome-131:", "Chrome-132:", Some(0)),
            ("Chrome:", "all:", Some(0)),
            ("Chrome:", "Firefox:", None),
            ("net8.0/Shop.dll:", "Shop.dll:", Some(0)),
            ("net8.0/Shop.dll:", "net9.0/Shop.dll:", None),
            ("Shop.dll:", "Till.dll:", None),
            ("s:a.js", "s:", Some(0)),
            ("s:/agent1/a.js", "s:/agent2/a.js", Some(0)),
            ("s:api/app.py", "s:worker/app.py", None),
            ("api: worker:", "worker: api:", Some(1)),
            ("api: worker:", "worker:", None),
            ("api:", "worker: web:", None),
            ("api:a.py worker:b.py", "worker: api:", Some(1)),
            ("s:a.js s:b.js", "s:", None),
            ("s:/1/a.js s:/1/b.js", "s:/2/b.js s:/2/a.js", Some(1)),
        ] {
            assert_eq!(found(ours, theirs), wanted, "{ours} in {theirs}");
        }
    }
}
