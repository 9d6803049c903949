//! Tests that cannot be given their ids yet, because the report names their class after them.

use super::builder::Builder;
use super::error::Cause;
use super::tally::check_id_bytes;
use crate::model::{Attempt, Fault, Outcome};

/// An attempt that waits for its case. A whole one keeps room for a fault, and most have none.
pub struct HeldAttempt {
    pub outcome: Outcome,
    seconds: Option<f64>,
    pub faults: Box<[Fault]>,
}

impl HeldAttempt {
    pub fn new(Attempt { outcome, seconds, faults, .. }: Attempt) -> Self {
        Self { outcome, seconds, faults: faults.into_boxed_slice() }
    }

    pub fn into_attempt(self) -> Attempt {
        Attempt::new(self.outcome, self.seconds, self.faults.into())
    }
}

struct Test<K> {
    key: K,
    name_end: usize,
    attempt: HeldAttempt,
}

/// `K` is what each test's class will be looked up by.
#[derive(Default)]
pub struct PendingTests<K> {
    tests: Vec<Test<K>>,
    names: String,
    /// How many of them are red.
    pub red: usize,
}

impl<K> PendingTests<K> {
    pub fn len(&self) -> usize {
        self.tests.len()
    }

    pub fn push(&mut self, key: K, name: &str, attempt: Attempt) {
        self.red += usize::from(attempt.outcome.is_red());
        self.names.push_str(name);
        self.tests.push(Test {
            key,
            name_end: self.names.len(),
            attempt: HeldAttempt::new(attempt),
        });
    }

    /// The failures from this test on were expected.
    pub fn skip_failures_from(&mut self, first: usize) {
        let attempts = self.tests.iter_mut().skip(first).map(|test| &mut test.attempt);
        for attempt in attempts.filter(|attempt| attempt.outcome.is_red()) {
            (attempt.outcome, attempt.faults) = (Outcome::Skipped, Box::default());
            self.red -= 1;
        }
    }

    pub fn names(&self) -> impl Iterator<Item = (K, &str)> + Clone
    where
        K: Copy,
    {
        self.tests.iter().scan(0, |start, test| {
            Some((test.key, &self.names[std::mem::replace(start, test.name_end)..test.name_end]))
        })
    }

    /// Adds them all. `place` gives each one's scope, and what is kept of its name.
    pub fn add_to(
        self,
        builder: &mut Builder,
        mut place: impl for<'n> FnMut(&mut Builder, K, &'n str) -> (usize, &'n str),
    ) -> Result<(), Cause> {
        let mut start = 0;
        for Test { key, name_end, attempt } in self.tests {
            let name = &self.names[std::mem::replace(&mut start, name_end)..name_end];
            let (scope, name) = place(builder, key, name);
            builder.add_test(scope, name, attempt.into_attempt());
            check_id_bytes(builder.ids.bytes())?;
        }
        Ok(())
    }
}
