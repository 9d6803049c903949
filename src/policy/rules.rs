//! The thresholds, each with the sentence that reports it.

use super::{Evidence, Policy, Verdict};
use crate::analysis::Class;
use crate::model::{Rate, enum_with_names};
use crate::text::{count, elide, some_of};

enum_with_names! {
    Rule {
        MaxFailures = "max_failures",
        MaxFlakyRate = "max_flaky_rate",
        MinPassRate = "min_pass_rate",
        MinTests = "min_tests",
        MinParts = "min_parts",
        MaxSkipped = "max_skipped",
        MaxRetried = "max_retried",
        MaxMissing = "max_missing",
    }
}

enum_with_names! {
    Status {
        Fail = "fail",
        Pass = "pass",
        NotApplied = "not_applied",
    }
}

/// The limits that the user gave.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub max_failures: Option<usize>,
    pub max_flaky_rate: Option<Rate>,
    pub min_pass_rate: Option<Rate>,
    pub min_tests: Option<usize>,
    pub min_parts: Option<usize>,
    pub max_skipped: Option<usize>,
    pub max_retried: Option<usize>,
    pub max_missing: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Count(usize),
    Rate(f64),
}

#[derive(Clone, Debug)]
pub struct Check {
    pub rule: Rule,
    pub status: Status,
    pub actual: Option<Value>,
    pub limit: Value,
    pub sentence: String,
}

impl Check {
    /// `culprits` are named if the rule fails.
    fn new(rule: Rule, actual: Value, limit: Value, finding: String, culprits: &[&str]) -> Self {
        let is_floor = matches!(rule, Rule::MinPassRate | Rule::MinTests | Rule::MinParts);
        let holds = if is_floor { actual >= limit } else { actual <= limit };
        let bound = match limit {
            Value::Count(limit) => limit.to_string(),
            Value::Rate(limit) => limit.to_string(),
        };
        let mut sentence = match is_floor {
            true => format!("{finding}, at least {bound} required"),
            false => format!("{finding}, at most {bound} allowed"),
        };
        if !holds && !culprits.is_empty() {
            sentence += &format!(": {}", some_of(culprits.iter().copied(), culprits.len()));
        }
        Self {
            rule,
            status: if holds { Status::Pass } else { Status::Fail },
            actual: Some(actual),
            limit,
            sentence,
        }
    }
}

pub fn apply(policy: &Policy, evidence: &Evidence, verdict: &Verdict) -> Vec<Check> {
    let (limits, totals, ids) = (&policy.limits, verdict.totals, evidence.ids);
    let unexcused = verdict.failures.iter().filter(|failure| failure.excuse.is_none());
    let unexcused: Vec<&str> = unexcused.map(|failure| ids.get(failure.case.id)).collect();
    let missing: Vec<&str> = verdict.missing.iter().map(|id| ids.get(*id)).collect();

    let counted = |rule, limit: Option<usize>, actual, noun, what: &str, culprits: &[&str]| {
        let finding = format!("{} {what}", count(actual, noun));
        Some(Check::new(rule, Value::Count(actual), Value::Count(limit?), finding, culprits))
    };
    let mut failed = "failed".to_owned();
    if evidence.is_latest {
        failed += &format!(" in the latest run ({})", elide(&evidence.run.info.source, 160));
    }
    if unexcused.len() < verdict.failures.len() {
        failed += &format!(", besides {} excused", verdict.failures.len() - unexcused.len());
    }
    let max_failures = limits.max_failures.or(limits.min_pass_rate.is_none().then_some(0));
    let max_flaky_rate = limits.max_flaky_rate.or(evidence.is_latest.then(Rate::default));
    let checks = [
        counted(Rule::MaxFailures, max_failures, unexcused.len(), "test", &failed, &unexcused),
        max_flaky_rate.map(|limit| flaky_rate(limit, policy, evidence)),
        limits.min_pass_rate.map(|limit| pass_rate(limit, totals.passed, &unexcused)),
        counted(Rule::MinTests, limits.min_tests, totals.executed(), "test", "executed", &[]),
        counted(
            Rule::MinParts,
            limits.min_parts,
            evidence.parts,
            "matched path",
            "held tests",
            &[],
        ),
        counted(Rule::MaxSkipped, limits.max_skipped, totals.skipped, "test", "skipped", &[]),
        counted(
            Rule::MaxRetried,
            limits.max_retried,
            totals.retried,
            "test",
            "passed only on retry",
            &[],
        ),
        counted(
            Rule::MaxMissing,
            limits.max_missing,
            missing.len(),
            "test",
            "of the baseline missing",
            &missing,
        ),
    ];
    checks.into_iter().flatten().collect()
}

fn pass_rate(limit: Rate, passed: usize, unexcused: &[&str]) -> Check {
    let judged = passed + unexcused.len();
    let rate = if judged == 0 { 1.0 } else { passed as f64 / judged as f64 };
    let finding =
        format!("{passed} of {} passed (rate {})", count(judged, "test"), shown(rate, limit));
    Check::new(Rule::MinPassRate, Value::Rate(rate), Value::Rate(limit.get()), finding, unexcused)
}

fn flaky_rate(limit: Rate, policy: &Policy, evidence: &Evidence) -> Check {
    let history = evidence.history.filter(|history| history.runs.len() > 1);
    let Some((history, judged)) = history.and_then(|h| Some((h, h.runs.last()?))) else {
        return Check {
            rule: Rule::MaxFlakyRate,
            status: Status::NotApplied,
            actual: None,
            limit: Value::Rate(limit.get()),
            sentence: "a flaky rate needs more than one run".into(),
        };
    };
    let (mut classified, mut flaky) = (0, Vec::new());
    for (id, _) in judged.tests() {
        let name = evidence.ids.get(id);
        if policy.quarantine.iter().any(|entry| entry.covers(name, evidence.today)) {
            continue;
        }
        let class = history.classify(&history.marks(id)).class;
        classified += usize::from(class != Class::InsufficientData);
        flaky.extend((class == Class::Flaky).then_some(name));
    }
    flaky.sort_unstable();
    let rate = flaky.len() as f64 / classified.max(1) as f64;
    let finding = format!(
        "{} of {} {} flaky (rate {})",
        flaky.len(),
        count(classified, "classified test"),
        if flaky.len() == 1 { "is" } else { "are" },
        shown(rate, limit),
    );
    Check::new(Rule::MaxFlakyRate, Value::Rate(rate), Value::Rate(limit.get()), finding, &flaky)
}

/// A rate with enough digits to show on which side of its limit it lies.
fn shown(rate: f64, limit: Rate) -> f64 {
    let side = |value: f64| value.total_cmp(&limit.get());
    let mut rounded =
        (3..12).map(|digits| (rate * 10_f64.powi(digits)).round() / 10_f64.powi(digits));
    rounded.find(|rounded| side(*rounded) == side(rate)).unwrap_or(rate)
}
