//! Numbers with a range. A flag, a config key and a tool argument all pass the same check here.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = 0, "maximum" = 1))]
pub struct Rate(f64);

impl Rate {
    const EXPECTED: &str = "a rate runs from 0 to 1: write 5% as 0.05";

    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Rate {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        let in_range = (0.0..=1.0).contains(&value);
        in_range.then_some(Self(value.abs())).ok_or(Self::EXPECTED)
    }
}

impl FromStr for Rate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<f64>().map_err(|_| Self::EXPECTED)?.try_into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "usize")]
#[schemars(extend("minimum" = 1))]
pub struct Positive(usize);

impl Positive {
    const EXPECTED: &str = "expected a whole number, 1 or more";

    pub fn get(self) -> usize {
        self.0
    }
}

impl TryFrom<usize> for Positive {
    type Error = &'static str;

    fn try_from(value: usize) -> Result<Self, Self::Error> {
        (value > 0).then_some(Self(value)).ok_or(Self::EXPECTED)
    }
}

impl FromStr for Positive {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let value: usize = text.parse().map_err(|_| Self::EXPECTED)?;
        value.try_into()
    }
}
