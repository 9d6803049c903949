//! Holding a run to one rule.

use schemars::JsonSchema;
use serde::Serialize;

use super::list::RULES;
use super::rule::{Bound, Facts, Measurement, Rule, Value};
use crate::model::enum_with_names;
use crate::text::Masked;

enum_with_names! {
    Status {
        Fail = "fail",
        Pass = "pass",
        NotApplied = "not_applied",
    }
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct Check {
    #[schemars(extend("enum" = RULES.map(|rule| rule.name)))]
    pub rule: &'static str,
    pub status: Status,
    #[schemars(with = "Option<serde_json::Number>")]
    pub actual: Option<Value>,
    #[schemars(with = "serde_json::Number")]
    pub limit: Value,
    /// For people, who see it beside the status. JSON has it in `reasons`.
    #[serde(skip)]
    pub sentence: Masked,
    /// The same in brief, for a verdict.
    #[serde(skip)]
    pub words: Masked,
}

impl Rule {
    pub fn check(&self, facts: &Facts, limit: Value) -> Check {
        let check = |status, actual, sentence, words| Check {
            rule: self.name,
            status,
            actual,
            limit,
            sentence,
            words,
        };
        let Measurement { actual, words, culprits } = match (self.measure)(facts, limit) {
            Ok(measurement) => measurement,
            Err(why) => return check(Status::NotApplied, None, why.into(), why.into()),
        };
        let shown = match limit {
            Value::Count(count) => count.to_string(),
            Value::Rate(rate) => rate.to_string(),
        };
        let (holds, mut sentence) = match self.bound {
            Bound::AtLeast => (actual >= limit, format!("{words}, at least {shown} required")),
            Bound::AtMost => (actual <= limit, format!("{words}, at most {shown} allowed")),
        };
        let words = if limit.number() == 0.0 { words } else { sentence.clone() };
        if !holds && !culprits.is_empty() {
            sentence += &format!(": {culprits}");
        }
        check(
            if holds { Status::Pass } else { Status::Fail },
            Some(actual),
            sentence.into(),
            words.into(),
        )
    }
}
