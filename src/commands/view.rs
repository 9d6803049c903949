//! Cases as the answers show them.

use foldhash::HashMap;

use super::{Context, Error};
use crate::analysis::{Timing, details, families, group_by_cause};
use crate::answer::{Group, Slowdown, Test};
use crate::model::{self, Case, Fault, Ids, Outcome};
use crate::parallel::Pool;
use crate::repository::{Locator, Owners, TestFiles};
use crate::text::{Masked, clip};

/// Fewer tests than this are shown before another thread would have filled its caches.
const WORTH_A_CORE: usize = 2000;

pub struct View<'a> {
    context: &'a Context<'a>,
    ids: &'a Ids,
    locator: Locator<'a>,
    files: TestFiles<'a>,
    /// In an outage, thousands of failures have one report, class and file.
    names: HashMap<String, Masked>,
    /// Only a view that is to name owners has them.
    pub owners: Option<Owners>,
}

impl<'a> View<'a> {
    pub fn new(context: &'a Context, ids: &'a Ids) -> Self {
        let workspace = &context.workspace;
        Self {
            context,
            ids,
            locator: Locator::new(workspace),
            files: TestFiles::new(workspace),
            names: HashMap::default(),
            owners: None,
        }
    }

    fn owners_of(&mut self, report: &model::Report, case: &Case) -> Option<Vec<String>> {
        let owners = self.owners.as_mut()?;
        let id = self.ids.spelling(case.id);
        Some(owners.of(&self.files.of(&id, report.scope(case), &report.source)?))
    }

    /// A test with what it said and where, but without its owners.
    pub fn test(&mut self, report: &model::Report, case: &Case) -> Test {
        let (fault, said) =
            (case.main_fault(), |text: &Masked| (!text.is_empty()).then(|| text.clone()));
        let location =
            (case.outcome() != Outcome::Skipped).then(|| self.locator.locate(report, case));
        let (file, line) = location.flatten().unzip();
        Test {
            kind: fault.and_then(|fault| said(&fault.kind)),
            message: fault.and_then(|fault| said(&fault.message)),
            cause: fault.map(Fault::hidden_cause).and_then(said),
            details: Some(details(case)).filter(|details| !details.is_empty()),
            file: file.map(|file| self.shared(&file)),
            line: line.flatten(),
            finding: case.explanation().map(|found| found.finding),
            reason: case.explanation().map(|found| found.reason.clone()),
            ..self.bare_test(report, case)
        }
    }

    /// A test without what it said.
    pub fn bare_test(&mut self, report: &model::Report, case: &Case) -> Test {
        let (id, scope) = (self.ids.spelling(case.id), report.scope(case));
        Test {
            id: id.into(),
            name: case.name(self.ids).into(),
            classname: (!scope.owner().is_empty()).then(|| self.shared(scope.owner())),
            outcome: case.outcome(),
            report: self.shared(&report.source),
            time_seconds: case.seconds().map(tidy_seconds),
            rerun_seconds: case.rerun_seconds().map(tidy_seconds),
            ..Test::default()
        }
    }

    fn shared(&mut self, name: &str) -> Masked {
        let known = self.names.get(name).cloned();
        known.unwrap_or_else(|| self.names.entry(name.into()).or_insert(name.into()).clone())
    }

    /// Those that only echo their subtests are marked.
    pub fn tests_with_parents(
        &mut self,
        cases: &[(&model::Report, &Case)],
    ) -> Result<Vec<Test>, Error> {
        let mut tests = self.tests(cases)?;
        for family in families(cases, self.ids) {
            family.parents.iter().for_each(|parent| tests[*parent].only_echoes_subtests = true);
            let first = family.subtests.iter().find(|test| !tests[**test].only_echoes_subtests);
            first.into_iter().for_each(|first| tests[*first].failed_parents += 1);
        }
        Ok(tests)
    }

    /// Many are located on all cores, each with a view of its own. Owners need an index of the whole
    /// checkout, so only this view finds them.
    pub fn tests(&mut self, cases: &[(&model::Report, &Case)]) -> Result<Vec<Test>, Error> {
        let (context, ids, locator) = (self.context, self.ids, &self.locator);
        let new_view = || View { locator: locator.clone(), ..View::new(context, ids) };
        let show = |view: &mut View, &(report, case): &(&model::Report, &Case)| {
            context.go_on().ok().map(|()| view.test(report, case))
        };
        let tests = Pool::default().map_in_stretches(cases, WORTH_A_CORE, new_view, show);
        let mut tests = tests.into_iter().collect::<Option<Vec<_>>>().ok_or(Error::Cancelled)?;
        context.each(tests.iter_mut().zip(cases), |(test, (report, case))| {
            test.owners = self.owners_of(report, case);
        })?;
        Ok(tests)
    }
}

/// Groups `tests`, which show `cases`, by cause, and tells each its group.
pub fn groups<'a>(cases: impl IntoIterator<Item = &'a Case>, tests: &mut [Test]) -> Vec<Group> {
    let group = |(number, members): (usize, Vec<usize>)| {
        members.iter().for_each(|member| tests[*member].group = Some(number));
        let first = &tests[members[0]];
        Group {
            message: clip(first.headline().unwrap_or("(no message)"), 500).as_ref().into(),
            count: members.len(),
            example: first.id.clone(),
        }
    };
    group_by_cause(cases).into_iter().enumerate().map(group).collect()
}

/// Twelve digits, which drops the noise that a sum of decimal times gathers.
pub fn tidy_seconds(seconds: f64) -> f64 {
    // Most times are whole milliseconds, and have no noise.
    if seconds < 1e9 && round_to_thousandths(seconds) == seconds {
        return seconds;
    }
    format!("{seconds:.11e}").parse().unwrap_or(seconds)
}

/// A history keeps times in single precision, and a millisecond is exact enough for people.
pub fn round_to_thousandths(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}

pub fn slowdown(test: &Timing, ids: &Ids) -> Slowdown {
    Slowdown {
        id: ids.spelling(test.id).into(),
        seconds: round_to_thousandths(test.seconds),
        usual_seconds: round_to_thousandths(test.usual_seconds),
    }
}
