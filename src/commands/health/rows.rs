//! One test as `health` lists it: its cost, its owners, and what to do about it.

use std::cmp::Ordering;

use foldhash::HashMap;

use crate::analysis::{
    BREAKAGE, Class, Classification, Cost, Listing, Timing, in_a_row, letters, trend,
};
use crate::answer::{HealthSlowdown, HealthTest};
use crate::commands::next_step::{NextSteps, suspects};
use crate::commands::suite::{Detail, Suite, since};
use crate::commands::view::{self, round_to_thousandths};
use crate::model::{Mark, TestId};
use crate::policy::Quarantine;
use crate::repository::{Owners, TestFiles};
use crate::text::Masked;

pub struct Rows<'a> {
    pub suite: &'a Suite,
    /// Each recent id, and the tests that its row is about.
    pub by_id: HashMap<TestId, Vec<Listing<'a>>>,
    pub quarantine: &'a [Quarantine],
    pub is_quarantined: Vec<bool>,
    pub files: TestFiles<'a>,
    pub owners: Option<Owners>,
    pub steps: NextSteps<'a>,
}

impl Rows<'_> {
    /// `None` for a stable test, which failed only in outages.
    pub fn test(
        &mut self,
        id: TestId,
        marks: &[Mark],
        classification: Classification,
        cost: &Cost,
    ) -> Option<HealthTest> {
        let (history, class) = (&self.suite.history, classification.class);
        if class == Class::Stable {
            return None;
        }
        let times = |wanted: fn(Mark) -> bool| marks.iter().filter(|mark| wanted(**mark)).count();
        let (file, owners) = self.file_and_owners(id);
        let [since, last_pass] = since(history, marks, class);
        let timed = history.runs.iter().take_while(|_| self.suite.detail == Detail::Page);
        let test = HealthTest {
            id: self.suite.ids.spelling(id).into(),
            classification: class,
            history: letters(marks),
            finding: history.finding(id),
            failure_count: times(Mark::is_red),
            retry_count: times(|mark| mark == Mark::Retried),
            red_builds: cost.red_runs.len(),
            seconds_lost: cost.seconds_lost.map(round_to_thousandths),
            trend: trend(&history.steps(marks).0).filter(|_| !history.method.same_commit),
            since,
            last_pass,
            file: file.map(Masked::from),
            owners,
            quarantined: self.is_quarantined[id.index()],
            next_step: None,
            only_echoes_subtests: cost.only_echoes_subtests(),
            reason: classification.reason_with(history.finding(id)),
            messages: cost.messages(),
            seconds: timed.map(|run| run.seconds(id).map(f64::from)).collect(),
        };
        Some(HealthTest { next_step: self.next_step(id, &test, marks, cost), ..test })
    }

    pub fn slowdown(&mut self, test: &Timing) -> HealthSlowdown {
        HealthSlowdown {
            test: view::slowdown(test, &self.suite.ids),
            owners: self.file_and_owners(test.id).1,
            next_step: self.steps.explain(&Masked::new(&self.suite.ids.spelling(test.id))),
        }
    }

    fn file_and_owners(&mut self, id: TestId) -> (Option<String>, Vec<String>) {
        let tests = self.by_id.get(&id).into_iter().flatten();
        let files: Vec<_> = tests
            .filter_map(|test| self.files.of(&self.suite.ids.spelling(id), test.scope, test.report))
            .collect();
        let mut owners: Vec<String> = Vec::new();
        if let Some(rules) = &mut self.owners {
            let mut seen = foldhash::HashSet::default();
            owners.extend(
                files
                    .iter()
                    .flat_map(|file| rules.of(file))
                    .filter(|owner| seen.insert(owner.clone())),
            );
        }
        (files.into_iter().next(), owners)
    }

    fn next_step(
        &self,
        id: TestId,
        test: &HealthTest,
        marks: &[Mark],
        cost: &Cost,
    ) -> Option<String> {
        let step = match test.classification {
            Class::Recovered => return None,
            Class::Regressed | Class::NewFailure => test
                .last_pass
                .as_ref()
                .zip(test.since.as_ref())
                .and_then(|(good, bad)| suspects(good, bad)),
            Class::Flaky
                if self.is_worth_a_quarantine(test, marks, cost) && self.is_named_by_id(id) =>
            {
                let runs = marks.iter().filter(|mark| mark.is_execution()).count();
                self.steps.quarantine(&Quarantine {
                    test: test.id.to_string(),
                    reason: format!("Flaky: failed in {} of {runs} runs", test.failure_count),
                    ..Quarantine::default()
                })
            }
            _ => None,
        };
        step.or_else(|| self.steps.explain(&test.id))
    }

    /// It turns builds red by itself and outside outages, and does not look broken.
    fn is_worth_a_quarantine(&self, test: &HealthTest, marks: &[Mark], cost: &Cost) -> bool {
        let red_streak = in_a_row(marks.iter(), Mark::is_red);
        let is_culprit = cost.red_runs.iter().any(|run| !self.suite.history.outages[*run]);
        is_culprit && !test.only_echoes_subtests && !test.quarantined && red_streak < BREAKAGE
    }

    /// Whether adding the bare id would excuse this test and no other, and renew no narrowed entry.
    fn is_named_by_id(&self, id: TestId) -> bool {
        let (name, tests) =
            (self.suite.ids.spelling(id), self.by_id.get(&id).map_or(&[][..], Vec::as_slice));
        let is_narrowed = |entry: &Quarantine| entry.test == name && entry.narrowing() != [None; 3];
        !Masked::new(&name).contains('*')
            && !self.suite.history.is_shared(id)
            && tests.windows(2).all(|pair| pair[0].report != pair[1].report)
            && !self.quarantine.iter().any(is_narrowed)
    }
}

pub fn is_failing(test: &HealthTest) -> bool {
    test.classification != Class::Flaky && test.history.trim_end_matches(['-', 'S']).ends_with('F')
}

pub fn costliest_first(a: &HealthTest, b: &HealthTest) -> Ordering {
    let lost = |test: &HealthTest| test.seconds_lost.unwrap_or(0.0);
    let setbacks = |test: &HealthTest| test.failure_count + test.retry_count;
    let by_cost = b.red_builds.cmp(&a.red_builds).then(lost(b).total_cmp(&lost(a)));
    by_cost.then(setbacks(b).cmp(&setbacks(a))).then_with(|| a.id.cmp(&b.id))
}
