//! Tests that cannot be given their ids yet, because the report names their class after them.

use super::builder::Builder;
use super::error::Cause;
use super::tally::check_id_bytes;
use crate::model::{Attempt, Fault, Outcome};

struct Test<K> {
    key: K,
    name_end: usize,
    outcome: Outcome,
    seconds: Option<f64>,
    faults: Box<[Fault]>,
}

/// `K` is what each test's class will be looked up by.
pub struct PendingTests<K> {
    tests: Vec<Test<K>>,
    names: String,
    /// How many of them are red.
    pub red: usize,
}

impl<K> Default for PendingTests<K> {
    fn default() -> Self {
        Self { tests: Vec::new(), names: String::new(), red: 0 }
    }
}

impl<K> PendingTests<K> {
    pub fn len(&self) -> usize {
        self.tests.len()
    }

    pub fn push(&mut self, key: K, name: &str, attempt: Attempt) {
        let Attempt { outcome, seconds, faults, .. } = attempt;
        self.red += usize::from(outcome.is_red());
        self.names.push_str(name);
        let name_end = self.names.len();
        self.tests.push(Test {
            key,
            name_end,
            outcome,
            seconds,
            faults: faults.into_boxed_slice(),
        });
    }

    /// The failures from this test on were expected.
    pub fn skip_failures_from(&mut self, first: usize) {
        for test in self.tests.iter_mut().skip(first).filter(|test| test.outcome.is_red()) {
            (test.outcome, test.faults) = (Outcome::Skipped, Box::default());
            self.red -= 1;
        }
    }

    /// Adds them all. `place` gives each one's scope, and how many bytes its name loses at the start.
    pub fn add_to(
        self,
        builder: &mut Builder,
        mut place: impl FnMut(&mut Builder, K, &str) -> (usize, usize),
    ) -> Result<(), Cause> {
        let mut start = 0;
        for Test { key, name_end, outcome, seconds, faults } in self.tests {
            let name = &self.names[std::mem::replace(&mut start, name_end)..name_end];
            let (scope, prefix) = place(builder, key, name);
            builder.add_test(scope, &name[prefix..], Attempt::new(outcome, seconds, faults.into()));
            check_id_bytes(builder.ids.bytes())?;
        }
        Ok(())
    }
}
