//! The `[gate]` table, which holds the rules' limits and the other settings side by side.
//!
//! `#[serde(flatten)]` would read both, but loses the line of an error and lets unknown keys pass.
//! So the limits are taken out of the table while the settings are read from it.

use std::fmt;

use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::settings::Settings;
use crate::policy::Limits;
use crate::policy::rules::RULES;

#[derive(Debug, Default)]
pub struct GateTable {
    pub limits: Limits,
    pub settings: Settings,
}

impl<'de> Deserialize<'de> for GateTable {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for GateTable {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table of settings")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, table: M) -> Result<Self, M::Error> {
        let rest = WithoutLimits { table, limits: &mut self.limits, settings: &[] };
        self.settings = Settings::deserialize(rest)?;
        Ok(self)
    }
}

struct WithoutLimits<'a, M> {
    table: M,
    limits: &'a mut Limits,
    /// The names of the other settings.
    settings: &'static [&'static str],
}

impl<'de, M: MapAccess<'de>> Deserializer<'de> for WithoutLimits<'_, M> {
    type Error = M::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, M::Error> {
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        settings: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, M::Error> {
        visitor.visit_map(Self { settings, ..self })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, M: MapAccess<'de>> MapAccess<'de> for WithoutLimits<'_, M> {
    type Error = M::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, M::Error> {
        while let Some(key) = self.table.next_key_seed(KnownKey(self.settings))? {
            match RULES.iter().find(|rule| rule.name == key) {
                Some(rule) => self.limits.read(rule, &mut self.table)?,
                None => return seed.deserialize(key.into_deserializer()).map(Some),
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, M::Error> {
        self.table.next_value_seed(seed)
    }
}

/// The name of a rule, or of one of these settings.
struct KnownKey(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for KnownKey {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<String, D::Error> {
        let key = String::deserialize(from)?;
        let known: Vec<_> =
            RULES.iter().map(|rule| rule.name).chain(self.0.iter().copied()).collect();
        if known.contains(&&*key) {
            return Ok(key);
        }
        let known = known.join("`, `");
        Err(de::Error::custom(format!("unknown field `{key}`, expected one of `{known}`")))
    }
}
