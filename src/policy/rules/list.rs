//! The gate's rules. Each one's flag, config key, tool argument and check follow from its entry.

use foldhash::HashSet;

use super::rule::{Bound, Facts, Measurement, Needs, Rule, Unit, Value, rounded};
use crate::analysis::{Class, Listing, NOTABLE_SPEED_FACTOR, is_executed_test};
use crate::model::CaseIndex;
use crate::policy::evidence::Evidence;
use crate::policy::retries::new_flakes;
use crate::text::{count, elide};

pub const RULES: [&Rule; 10] = [
    &MAX_FAILURES,
    &MAX_FLAKY_RATE,
    &MIN_PASS_RATE,
    &MIN_TESTS,
    &MIN_PARTS,
    &MAX_SKIPPED,
    &MAX_RETRIED,
    &MAX_NEW_FLAKY,
    &MAX_MISSING,
    &MAX_SLOWDOWNS,
];

pub const MAX_FAILURES: Rule = Rule {
    name: "max_failures",
    help: "Fail if more tests than this failed and are not excused. Default: 0, or off if \
           only a minimum pass rate is given",
    bound: Bound::AtMost,
    unit: Unit::Count,
    needs: Needs::Nothing,
    measure: failures,
};

pub const MAX_FLAKY_RATE: Rule = Rule {
    name: "max_flaky_rate",
    help: "Fail if the share of flaky tests is above this, from 0 to 1. Default: 0 for \
           successive runs, else off",
    bound: Bound::AtMost,
    unit: Unit::Rate,
    needs: Needs::Nothing,
    measure: flaky_rate,
};

pub const MIN_PASS_RATE: Rule = Rule {
    name: "min_pass_rate",
    help: "Fail if passed / (passed + unexcused failures) is below this, from 0 to 1",
    bound: Bound::AtLeast,
    unit: Unit::Rate,
    needs: Needs::Nothing,
    measure: pass_rate,
};

pub const MIN_TESTS: Rule = Rule {
    name: "min_tests",
    help: "Fail if fewer tests than this were executed",
    bound: Bound::AtLeast,
    unit: Unit::Count,
    needs: Needs::Nothing,
    measure: |facts, _| {
        let Evidence { run, ids, .. } = facts.evidence;
        Ok(tests(run.cases().filter(|case| is_executed_test(case, ids)).count(), "executed"))
    },
};

pub const MIN_PARTS: Rule = Rule {
    name: "min_parts",
    help: "Fail if fewer of the matched files or directories than this hold a test",
    bound: Bound::AtLeast,
    unit: Unit::Count,
    needs: Needs::Nothing,
    measure: |facts, _| {
        let words = format!("{} held tests", count(facts.evidence.parts, "matched path"));
        Ok(Measurement::new(Value::Count(facts.evidence.parts), words))
    },
};

pub const MAX_SKIPPED: Rule = Rule {
    name: "max_skipped",
    help: "Fail if more tests than this were skipped",
    bound: Bound::AtMost,
    unit: Unit::Count,
    needs: Needs::Nothing,
    measure: |facts, _| Ok(tests(facts.totals.skipped, "skipped")),
};

pub const MAX_RETRIED: Rule = Rule {
    name: "max_retried",
    help: "Fail if more tests than this passed only on retry",
    bound: Bound::AtMost,
    unit: Unit::Count,
    needs: Needs::Nothing,
    measure: |facts, _| Ok(tests(facts.totals.retried, "passed only on retry")),
};

pub const MAX_NEW_FLAKY: Rule = Rule {
    name: "max_new_flaky",
    help: "Fail if more tests than this passed only on retry, and had never flaked in the history",
    bound: Bound::AtMost,
    unit: Unit::Count,
    needs: Needs::History,
    measure: |facts, _| {
        let past = facts.evidence.past.filter(|past| !past.evidence().is_empty());
        let past = past.ok_or("a new flake cannot be told without an earlier run")?;
        let new = new_flakes(facts.evidence, past, facts.quarantine);
        Ok(tests(new.len(), "flaked for the first time").naming(new.into_iter()))
    },
};

pub const MAX_MISSING: Rule = Rule {
    name: "max_missing",
    help: "Fail if more tests than this were executed in the baseline and are absent now",
    bound: Bound::AtMost,
    unit: Unit::Count,
    needs: Needs::Baseline,
    measure: |facts, _| {
        let missing = facts.missing.iter().map(|id| facts.evidence.ids.spelling(*id));
        Ok(tests(missing.len(), "of the baseline missing").naming(missing))
    },
};

pub const MAX_SLOWDOWNS: Rule = Rule {
    name: "max_slowdowns",
    help: "Fail if more tests than this took much longer than they usually do in the history",
    bound: Bound::AtMost,
    unit: Unit::Count,
    needs: Needs::History,
    measure: slowed_down,
};

fn tests(number: usize, what: &str) -> Measurement {
    Measurement::new(Value::Count(number), format!("{} {what}", count(number, "test")))
}

fn unexcused(facts: &Facts) -> Vec<CaseIndex> {
    let failures = facts.failures.iter().filter(|failure| failure.excuse.is_none());
    failures.map(|failure| failure.case).collect()
}

fn failures(facts: &Facts, _: Value) -> Result<Measurement, &'static str> {
    let unexcused = unexcused(facts);
    let mut what = "failed".to_owned();
    if facts.evidence.is_latest {
        what += &format!(" in the latest run ({})", elide(&facts.evidence.run.info.label(), 160));
    }
    if unexcused.len() < facts.failures.len() {
        what += &format!(", besides {} excused", facts.failures.len() - unexcused.len());
    }
    Ok(tests(unexcused.len(), &what).naming(unexcused.iter().map(|case| facts.evidence.id(*case))))
}

fn slowed_down(facts: &Facts, _: Value) -> Result<Measurement, &'static str> {
    let found = facts.slowdowns.ok_or("no test that passed has ten earlier passes with a time")?;
    let slow = found.tests.iter().map(|test| facts.evidence.ids.spelling(test.id));
    let mut what = "slowed down".to_owned();
    if found.speed_factor >= NOTABLE_SPEED_FACTOR {
        what += &format!(" more than the whole run ({:.1} times as slow)", found.speed_factor);
    }
    Ok(tests(slow.len(), &what).naming(slow))
}

fn pass_rate(facts: &Facts, limit: Value) -> Result<Measurement, &'static str> {
    let (passed, unexcused) = (facts.totals.passed, unexcused(facts));
    let judged = passed + unexcused.len();
    let rate = if judged == 0 { 1.0 } else { passed as f64 / judged as f64 };
    let words =
        format!("{passed} of {} passed (rate {})", count(judged, "test"), rounded(rate, limit));
    Ok(Measurement::new(Value::Rate(rate), words)
        .naming(unexcused.iter().map(|case| facts.evidence.id(*case))))
}

fn flaky_rate(facts: &Facts, limit: Value) -> Result<Measurement, &'static str> {
    let evidence = facts.evidence;
    let history = evidence.past.map(|past| &past.history).filter(|history| history.runs.len() > 1);
    let history = history.ok_or("a flaky rate needs more than one run")?;
    let (mut classified, mut flaky) = (0, Vec::new());
    let tests = evidence.run.cases_by_report().map(|(report, case)| Listing::of(report, case));
    let tests = tests.filter(|test| !facts.quarantine.covers(*test, evidence.ids, evidence.today));
    for id in tests.map(|test| test.id).collect::<HashSet<_>>() {
        let name = evidence.ids.spelling(id);
        let class = history.classify(&history.marks(id)).class;
        classified += usize::from(class != Class::InsufficientData);
        flaky.extend((class == Class::Flaky).then_some(name));
    }
    flaky.sort_unstable();
    let rate = flaky.len() as f64 / classified.max(1) as f64;
    let words = format!(
        "{} of {} {} flaky (rate {})",
        flaky.len(),
        count(classified, "classified test"),
        if flaky.len() == 1 { "is" } else { "are" },
        rounded(rate, limit),
    );
    Ok(Measurement::new(Value::Rate(rate), words).naming(flaky.into_iter()))
}
