//! The gate's settings other than its rules' limits, as a flag, a tool argument or a `[gate]` key
//! gives them.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};

use crate::assemble::Repeats;
use crate::model::{Code, Confirm, Order, Positive, enum_with_names};

enum_with_names! {
    AskedExcuse {
        Flaky = "flaky",
        Preexisting = "preexisting",
        /// A quarantine holds without being asked for. Naming it alone drops the other two.
        Quarantine = "quarantine",
        None = "none",
    }
}

/// Files, directories or globs. A tool takes one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Paths(
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "String")]
    pub Vec<PathBuf>,
);

// The doc comments below are the tool's argument descriptions.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Earlier runs: a glob or directory of reports, or a `record` folder. Each failure then gets
    /// its class and history.
    pub history: Option<Paths>,
    /// The run to compare with, usually the target branch's.
    pub baseline: Option<Paths>,
    /// Use only this many of the newest runs.
    pub last: Option<Positive>,
    /// Take evidence only from runs recorded on this branch. Default: a pull request's target.
    pub history_branch: Option<String>,
    /// See only recorded runs of this matrix leg. Default: the unnamed one.
    pub variant: Option<String>,
    /// Executions that a test needs before it is classified. Default 3.
    pub min_runs: Option<Positive>,
    /// How to order runs. Default: time if every run has a timestamp, else path.
    pub order: Option<Order>,
    /// `retries` reads an id repeated in one report as attempts at one test (gotestsum).
    pub repeats: Option<Repeats>,
    /// Failures not to count: `flaky` needs history, `preexisting` needs baseline, and `none`
    /// also turns the quarantine off.
    #[serde(deserialize_with = "some_list")]
    pub excuse: Option<Vec<AskedExcuse>>,
    /// Problem codes to lower to a warning.
    #[serde(deserialize_with = "some_list")]
    pub allow: Option<Vec<Code>>,
    /// Problem codes that fail the gate.
    #[serde(deserialize_with = "some_list")]
    pub deny: Option<Vec<Code>>,
    /// Which narrow reruns `run` confirms. No tool runs tests.
    #[schemars(skip)]
    pub confirm: Option<Confirm>,
    /// How many more times `run` executes each new test.
    #[schemars(skip)]
    pub try_new: Option<usize>,
    /// More variables that hold secrets. A tool does not take it, since it would hold for all later calls.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(skip)]
    pub mask: Vec<String>,
}

impl Settings {
    /// These settings, with those of `file` where they are silent.
    pub fn or(self, file: Self) -> Self {
        // A flag also wins over the file's other list.
        let without = |codes: Option<Vec<Code>>, flags: &Option<Vec<Code>>| {
            let is_flagged = |code: &Code| flags.iter().flatten().any(|flag| flag == code);
            codes.map(|codes| codes.into_iter().filter(|code| !is_flagged(code)).collect())
        };
        let (allow, deny) = (without(file.allow, &self.deny), without(file.deny, &self.allow));
        Self {
            history: self.history.or(file.history),
            baseline: self.baseline.or(file.baseline),
            last: self.last.or(file.last),
            history_branch: self.history_branch.or(file.history_branch),
            variant: self.variant.or(file.variant),
            min_runs: self.min_runs.or(file.min_runs),
            order: self.order.or(file.order),
            repeats: self.repeats.or(file.repeats),
            excuse: self.excuse.or(file.excuse),
            allow: self.allow.or(allow),
            deny: self.deny.or(deny),
            confirm: self.confirm.or(file.confirm),
            try_new: self.try_new.or(file.try_new),
            mask: file.mask,
        }
    }
}

fn some_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<Vec<T>>, D::Error> {
    one_or_many(from).map(Some)
}

/// Reads a list, of which a single item needs no brackets.
pub fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct Items<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a value or a list of them")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items))
        }

        fn visit_str<E: de::Error>(self, item: &str) -> Result<Vec<T>, E> {
            T::deserialize(item.into_deserializer()).map(|item| vec![item])
        }

        fn visit_i64<E: de::Error>(self, item: i64) -> Result<Vec<T>, E> {
            T::deserialize(item.into_deserializer()).map(|item| vec![item])
        }

        fn visit_u64<E: de::Error>(self, item: u64) -> Result<Vec<T>, E> {
            T::deserialize(item.into_deserializer()).map(|item| vec![item])
        }
    }

    from.deserialize_any(Items(PhantomData))
}

/// An empty name counts as none, since a script may pass a variable that is not set.
pub fn non_empty(name: Option<&str>) -> Option<&str> {
    name.filter(|name| !name.is_empty())
}
