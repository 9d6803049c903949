//! What a rule is. `list.rs` declares them.

use crate::analysis::{Slowdowns, Totals};
use crate::model::{Rate, TestId};
use crate::policy::evidence::Evidence;
use crate::policy::excuses::Failure;
use crate::policy::quarantine::QuarantineIndex;
use crate::text::some_of;

pub struct Rule {
    /// Its config key, its tool argument and its name in JSON. Its flag has hyphens instead.
    pub name: &'static str,
    /// For the flag and the tool argument alike.
    pub help: &'static str,
    pub bound: Bound,
    pub unit: Unit,
    pub needs: Needs,
    /// Is given the limit. An error says why the rule cannot be applied.
    pub measure: fn(&Facts, Value) -> Result<Measurement, &'static str>,
}

/// What a rule compares the run with, and so must be given.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Nothing,
    Baseline,
    History,
}

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Count,
    Rate,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    Count(usize),
    Rate(f64),
}

impl Value {
    pub fn number(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Rate(rate) => rate,
        }
    }
}

impl From<Rate> for Value {
    fn from(rate: Rate) -> Self {
        Self::Rate(rate.get())
    }
}

/// What the rules measure.
pub struct Facts<'a> {
    pub evidence: &'a Evidence<'a>,
    pub totals: Totals,
    pub failures: &'a [Failure],
    pub missing: &'a [TestId],
    pub slowdowns: Option<&'a Slowdowns>,
    pub quarantine: &'a QuarantineIndex<'a>,
}

pub struct Measurement {
    pub actual: Value,
    /// Such as "2 tests failed".
    pub words: String,
    /// The tests to name if the rule fails.
    pub culprits: String,
}

impl Measurement {
    pub fn new(actual: Value, words: String) -> Self {
        Self { actual, words, culprits: String::new() }
    }

    pub fn naming(self, tests: impl ExactSizeIterator<Item = String>) -> Self {
        let total = tests.len();
        Self { culprits: some_of(tests, total), ..self }
    }
}

/// A rate with enough digits to show on which side of its limit it lies.
pub fn rounded(rate: f64, limit: Value) -> f64 {
    let side = |value: f64| value.total_cmp(&limit.number());
    let mut roundings =
        (3..12).map(|digits| (rate * 10_f64.powi(digits)).round() / 10_f64.powi(digits));
    roundings.find(|rounded| side(*rounded) == side(rate)).unwrap_or(rate)
}
