//! TestNG's folder, which holds each result up to three times: in `testng-results.xml`, by class in
//! `junitreports`, and by `<test>` in a folder for each suite.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::second_copy::bare_name;
use crate::model::{Case, Code, Ids, Level, Problem, Report, Run, Runner};
use crate::text::count;

/// The best comes first. Only TestNG's own format tells a retry from a failure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Results,
    /// Surefire writes its own reports into the same folder.
    BuildTools,
    ByTest,
    ByClass,
}

/// Removes TestNG's JUnit reports where they add nothing to a better report in their folder.
pub fn drop_testng_copies(run: &mut Run, ids: &Ids) {
    let mut folders: BTreeMap<&Path, Vec<(Kind, usize)>> = BTreeMap::new();
    for (index, report) in run.reports.iter().enumerate() {
        for (folder, kind) in places(report) {
            folders.entry(folder).or_default().push((kind, index));
        }
    }
    let mut copies = HashSet::default();
    for (folder, members) in folders {
        let is_testngs =
            members.iter().any(|(kind, _)| matches!(kind, Kind::Results | Kind::ByClass));
        let best = members.iter().map(|(kind, _)| *kind).min();
        let Some(best) = best.filter(|_| is_testngs) else { continue };
        let of_kind =
            |wanted| members.iter().filter(move |(kind, _)| *kind == wanted).map(|it| it.1);
        let before = copies.len();
        for kind in [Kind::ByTest, Kind::ByClass].into_iter().filter(|kind| *kind > best) {
            let mut known = Known::of(of_kind(best).map(|index| &run.reports[index]), ids);
            copies.extend(of_kind(kind).filter(|index| known.covers(&run.reports[*index], ids)));
        }
        if copies.len() > before {
            let reports = count(copies.len() - before, "JUnit report");
            let message = format!("TestNG wrote the same results again in {reports}, not counted");
            let folder = folder.to_str().filter(|name| !name.is_empty()).unwrap_or(".");
            run.problems.push(Problem::new(Code::SecondCopy, message).in_report(folder));
        }
    }
    let mut indexes = 0..;
    run.reports.retain(|_| indexes.next().is_some_and(|index| !copies.contains(&index)));
}

/// The folders of TestNG's that the report may belong to, and as what.
fn places(report: &Report) -> impl Iterator<Item = (&Path, Kind)> {
    let path = Path::new(&report.source);
    let (folder, name) = (path.parent(), path.file_stem().unwrap_or_default());
    let first = report.scopes.first();
    let own = match report.is_other_format {
        true => first.filter(|scope| scope.runner == Runner::Surefire).map(|_| Kind::Results),
        false => name.as_encoded_bytes().starts_with(b"TEST-").then_some(Kind::BuildTools),
    };
    let above = match folder.filter(|_| !report.is_other_format) {
        Some(folder) if folder.ends_with("junitreports") => Some(Kind::ByClass),
        Some(_) if first.is_some_and(|scope| *scope.suites == *name) => Some(Kind::ByTest),
        _ => None,
    };
    folder.zip(own).into_iter().chain(folder.and_then(Path::parent).zip(above))
}

/// What the best reports of a folder show.
struct Known<'a> {
    /// By class and name, how many of the test's attempts threw and are not yet matched.
    tests: HashMap<(&'a str, &'a str), usize>,
    has_suite_error: bool,
}

impl<'a> Known<'a> {
    fn of(reports: impl Iterator<Item = &'a Report>, ids: &'a Ids) -> Self {
        let mut known = Self { tests: HashMap::default(), has_suite_error: false };
        for report in reports {
            known.has_suite_error |= report.problems.iter().any(|it| it.code == Code::SuiteError);
            for case in &report.cases {
                // Older versions copy any exception as a failure, even that of a skip.
                let threw = case.attempts().iter().filter(|attempt| {
                    attempt.outcome.is_red() || attempt.faults.iter().any(|it| !it.kind.is_empty())
                });
                *known.tests.entry(key(report, case, ids)).or_default() += threw.count();
            }
        }
        known
    }

    /// Whether no pass, failure or problem would be lost with the `copy`. Each known failure stands
    /// for only one.
    fn covers(&mut self, copy: &'a Report, ids: &'a Ids) -> bool {
        let is_known = |case: &Case| match self.tests.get_mut(&key(copy, case, ids)) {
            Some(left) if case.is_red() => left.checked_sub(1).map(|less| *left = less).is_some(),
            Some(_) => true,
            // The copies list configuration methods that failed, and disabled tests, as cases.
            None if case.is_red() => self.has_suite_error,
            None => !case.mark().is_execution(),
        };
        copy.problems.iter().all(|it| it.level == Level::Warn) && copy.cases.iter().all(is_known)
    }
}

fn key<'a>(report: &'a Report, case: &Case, ids: &'a Ids) -> (&'a str, &'a str) {
    (report.scope(case).owner(), bare_name(case, ids))
}
