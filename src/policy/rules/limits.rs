//! The limit that the user gave each rule, from a flag, a config key or a tool argument.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::list::RULES;
use super::rule::{Rule, Unit, Value};
use crate::model::Rate;

#[derive(Clone, Debug, Default)]
pub struct Limits(Vec<(&'static str, Value)>);

impl Limits {
    pub fn get(&self, rule: &Rule) -> Option<Value> {
        self.0.iter().find(|(name, _)| *name == rule.name).map(|(_, limit)| *limit)
    }

    /// These limits, and `limit` for `rule` if it has none yet.
    pub fn with(mut self, rule: &Rule, limit: Value) -> Self {
        self.0.push((rule.name, limit));
        self
    }

    /// These limits, and those of `others` for the rules that have none.
    pub fn or(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// Reads the next value of `map` as the limit of `rule`.
    pub fn read<'de, M: MapAccess<'de>>(
        &mut self,
        rule: &Rule,
        map: &mut M,
    ) -> Result<(), M::Error> {
        let limit = match rule.unit {
            Unit::Count => map.next_value::<Option<usize>>()?.map(Value::Count),
            Unit::Rate => map.next_value::<Option<Rate>>()?.map(Value::from),
        };
        self.0.extend(limit.map(|limit| (rule.name, limit)));
        Ok(())
    }
}

/// Takes the rules' names from a map, and passes over its other keys.
impl<'de> Deserialize<'de> for Limits {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Limits {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("limits by the names of their rules")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match RULES.iter().find(|rule| rule.name == key) {
                Some(rule) => self.read(rule, &mut map)?,
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(self)
    }
}

impl JsonSchema for Limits {
    fn schema_name() -> Cow<'static, str> {
        "Limits".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let property = |rule: &&Rule| {
            let mut schema = match rule.unit {
                Unit::Count => usize::json_schema(generator),
                Unit::Rate => Rate::json_schema(generator),
            };
            schema.insert("description".into(), format!("{}.", rule.help).into());
            (rule.name.to_owned(), schema.to_value())
        };
        let properties: serde_json::Map<_, _> = RULES.iter().map(property).collect();
        schemars::json_schema!({ "type": "object", "properties": properties })
    }
}
