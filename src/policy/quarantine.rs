//! Tests that a team has chosen to put up with, for a reason and for a time.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use jiff::civil::Date;

use super::evidence::{Evidence, Ruling};
use crate::analysis::Listing;
use crate::model::{Case, CaseIndex, Code, Ids, Problem, Report, TestId};
use crate::runners::Repeat;
use crate::runs::Origin;
use crate::text::{brief, some_of, tidy_path};

/// A test that one of this many runs held may still exist.
pub const RECENT_RUNS: usize = 5;

/// In each pattern, `*` stands for any text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quarantine {
    /// A pattern for the id, and for what tells apart the tests that share it.
    pub test: String,
    pub suite: Option<String>,
    pub file: Option<String>,
    pub report: Option<String>,
    pub reason: String,
    pub owner: Option<String>,
    /// The last day on which it holds, in UTC.
    pub expires: Option<Date>,
}

impl Quarantine {
    pub fn covers(&self, report: &Report, case: &Case, evidence: &Evidence) -> bool {
        self.expired(evidence.today).is_none() && self.matches(report, case, evidence.ids)
    }

    /// The patterns that tell apart the tests that share an id.
    pub fn narrowing(&self) -> [Option<&str>; 3] {
        [&self.suite, &self.file, &self.report].map(Option::as_deref)
    }

    pub fn expired(&self, today: Date) -> Option<Date> {
        self.expires.filter(|last| *last < today)
    }

    fn matches(&self, report: &Report, case: &Case, ids: &Ids) -> bool {
        self.is_about(
            Listing { id: case.id, scope: report.scope(case), report: &report.source },
            ids,
        )
    }

    pub fn is_about(&self, Listing { id, scope, report }: Listing, ids: &Ids) -> bool {
        let is_path = |pattern: &Option<String>, path: &str| {
            pattern.as_ref().is_none_or(|pattern| fits(&tidy_path(pattern), &tidy_path(path)))
        };
        let is_suite = |pattern: &String| {
            scope.suites.split(" > ").chain([&*scope.suites]).any(|suite| fits(pattern, suite))
        };
        fits(&self.test, ids.get(id))
            && self.suite.as_ref().is_none_or(is_suite)
            && is_path(&self.file, &scope.file)
            && is_path(&self.report, report)
    }
}

/// Whether `text` matches a pattern in which `*` stands for anything.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, piece| str::split_once(rest, piece).map(|(_, rest)| rest);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

/// `None` if no entry is about this test.
pub fn rule(entries: &[Quarantine], evidence: &Evidence, failure: CaseIndex) -> Option<Ruling> {
    let (report, case) = evidence.run.at(failure);
    let Some(entry) = entries.iter().find(|entry| entry.covers(report, case, evidence)) else {
        let last =
            entries.iter().find(|entry| entry.matches(report, case, evidence.ids))?.expires?;
        return Some(Err(format!("Its quarantine ended on {last}.")));
    };
    let owner = entry.owner.as_ref().map(|owner| format!(" for {owner}"));
    let until = entry.expires.map(|last| format!(" until {last}"));
    let (owner, until) = (owner.unwrap_or_default(), until.unwrap_or_default());
    Some(Ok(format!("Quarantined{owner}{until}: {}", entry.reason)))
}

pub fn problems(entries: &[Quarantine], evidence: &Evidence) -> Vec<Problem> {
    let (run, ids) = (evidence.run, evidence.ids);
    let failures = LazyCell::new(|| run.find(Case::is_red));
    let elsewhere = LazyCell::new(|| ids_of_other_shards(evidence));
    let problem = |entry: &Quarantine| {
        let matched =
            || run.cases_by_report().filter(|(report, case)| entry.matches(report, case, ids));
        let excused = failures.iter().map(|failure| run.at(*failure));
        let excused: HashSet<_> = excused
            .filter(|(report, case)| entry.matches(report, case, ids))
            .map(|(_, case)| case.id)
            .collect();
        let (code, what) = if let Some(last) = entry.expired(evidence.today) {
            (Code::QuarantineExpired, format!("ended on {last}: renew or remove it"))
        } else if !excused.is_empty() {
            let shared = shared_ids(matched().filter(|(_, case)| excused.contains(&case.id)), ids)?;
            let advice = "narrow it with `suite`, `file` or `report`, or rename the tests";
            (
                Code::SharedId,
                format!("excuses different tests that share an id ({shared}): {advice}"),
            )
        } else if matched().next().is_none() && !elsewhere.iter().any(|id| fits(&entry.test, id)) {
            let advice = "check its spelling, unless another shard or job runs the test";
            (Code::QuarantineUnused, format!("matches no test of this run: {advice}"))
        } else {
            return None;
        };
        Some(Problem::new(code, format!("the quarantine of \"{}\" {what}", brief(&entry.test))))
    };
    entries.iter().filter_map(problem).collect()
}

/// The ids that this run lacks, but that the baseline, a recent run or another variant has.
fn ids_of_other_shards<'a>(evidence: &Evidence<'a>) -> Vec<&'a str> {
    // An id that none of the runs below holds was read from another variant's recording.
    let mut counts = vec![evidence.has_variant; evidence.ids.len()];
    for line in evidence.past.iter().flat_map(|past| [past.evidence(), past.own()]) {
        for (index, run) in line.runs.iter().enumerate() {
            run.tests()
                .for_each(|(id, _)| counts[id.index()] = index + RECENT_RUNS >= line.runs.len());
        }
    }
    evidence
        .baseline
        .iter()
        .flat_map(|run| run.cases())
        .for_each(|case| counts[case.id.index()] = true);
    evidence.run.cases().for_each(|case| counts[case.id.index()] = false);
    let ids = counts.iter().enumerate().filter(|(_, counts)| **counts);
    ids.map(|(index, _)| evidence.ids.get(TestId::at(index))).collect()
}

/// Names the ids that different tests among `cases` share, if there are any.
fn shared_ids<'a>(
    cases: impl Iterator<Item = (&'a Report, &'a Case)>,
    ids: &Ids,
) -> Option<String> {
    let mut last: HashMap<TestId, (Origin, &Report)> = HashMap::default();
    let mut shared = Vec::new();
    for (report, case) in cases {
        let (scope, origin) = (report.scope(case), Origin::of(report.scope(case)));
        let Some((other, its_report)) = last.insert(case.id, (origin, report)) else { continue };
        let is_one_title =
            std::ptr::eq(its_report, report) && scope.runner.quirks().repeat() == Repeat::OtherTest;
        shared.extend((other != origin || is_one_title).then(|| ids.get(case.id)));
    }
    shared.sort_unstable();
    shared.dedup();
    (!shared.is_empty()).then(|| some_of(shared.iter().copied(), shared.len()))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn only_the_star_is_special() {
        for (pattern, id, wanted) in [
            ("a::b[x]", "a::b[x]", true),
            ("a::b[x]", "a::bx", false),
            ("a::b", "a::b2", false),
            ("*", "", true),
            ("a.*::*[x]", "a.B::c[x]", true),
            ("ab*ba", "aba", false),
            ("*b*a*", "ab", false),
            ("a?", "ab", false),
        ] {
            assert_eq!(fits(pattern, id), wanted, "{pattern} on {id}");
        }
    }

    #[test]
    fn an_entry_holds_through_its_last_day() {
        let entry = Quarantine { expires: Some(date(2027, 1, 31)), ..Quarantine::default() };
        assert!(entry.expired(date(2027, 1, 31)).is_none());
        assert!(entry.expired(date(2027, 2, 1)).is_some());
    }
}
