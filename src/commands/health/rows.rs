//! One test as `health` lists it: its cost, its owners, and what to do about it.

use std::cmp::Ordering;

use foldhash::HashMap;

use crate::analysis::{
    BREAKAGE, Class, Classification, Cost, Counts, Letters, Listing, Row, Timing, in_a_row, trend,
};
use crate::answer::{HealthSlowdown, HealthTest, RunMention};
use crate::commands::next_step::{NextSteps, suspects};
use crate::commands::suite::{Detail, Suite, since};
use crate::commands::view::{self, round_to_thousandths};
use crate::model::{Mark, TestId};
use crate::policy::Quarantine;
use crate::repository::{Owners, TestFiles};
use crate::text::Masked;

/// A test that has failed or was retried outside outages.
pub struct Troubled<'a> {
    pub id: TestId,
    pub row: &'a Row,
    pub marks: Vec<Mark>,
    pub classification: Classification,
    pub cost: &'a Cost<'a>,
}

pub struct Rows<'a> {
    pub suite: &'a Suite,
    /// Each recent id, and the tests that its row is about.
    pub by_id: HashMap<TestId, Vec<Listing<'a>>>,
    pub quarantine: &'a [Quarantine],
    pub is_quarantined: Vec<bool>,
    /// Of the mass failures that go on: the index of each test's, and the runs in which they began.
    pub outage_by_id: HashMap<TestId, usize>,
    pub outage_onsets: Vec<usize>,
    pub files: TestFiles<'a>,
    pub owners: Option<Owners>,
    pub steps: NextSteps<'a>,
}

impl Rows<'_> {
    pub fn test(&mut self, test: Troubled) -> HealthTest {
        let Troubled { id, row, ref marks, classification, cost } = test;
        let (history, class) = (&self.suite.history, classification.class);
        let counts = Counts::of(row, &history.outages);
        let (file, owners) = self.file_and_owners(id);
        let [since, last_pass] = since(history, marks, class);
        let steps = history.steps(marks).0;
        let test = HealthTest {
            id: self.suite.ids.spelling(id).into(),
            classification: class,
            history: Letters::new(marks, &history.outages, |run| {
                !cost.red_runs.contains(&run) && history.runs[run].info.is_build()
            }),
            finding: history.finding(id),
            failure_count: counts.failures,
            retry_count: counts.retries,
            red_builds: cost.red_runs.len(),
            seconds_lost: cost.seconds_lost.map(round_to_thousandths),
            trend: trend(&steps).filter(|_| !history.method.same_commit),
            since,
            last_pass,
            file: file.map(Masked::from),
            owners,
            quarantined: self.is_quarantined[id.index()],
            outage: self.outage_by_id.get(&id).copied(),
            next_step: None,
            diagnose: self.steps.diagnose(id, class, history, &self.suite.ids),
            is_failing: class != Class::Flaky && steps.last().is_some_and(|step| step.ended_red()),
            only_echoes_subtests: cost.only_echoes_subtests(),
            reason: classification.reason_with(history.finding(id)),
            messages: cost.messages(),
            seconds: self.times_for_page(id),
        };
        HealthTest { next_step: self.next_step(id, &test, marks, counts, cost), ..test }
    }

    pub fn slowdown(&mut self, test: &Timing) -> HealthSlowdown {
        let (runs, ids) = (&self.suite.history.runs, &self.suite.ids);
        let [since, before] = test.onset(runs).map(|run| Some(RunMention::of(&runs[run?].info)));
        let commits =
            before.as_ref().zip(since.as_ref()).and_then(|(good, bad)| suspects(good, bad));
        let (file, owners) = self.file_and_owners(test.id);
        HealthSlowdown {
            test: view::slowdown(test, ids),
            since,
            file: file.map(Masked::from),
            owners,
            next_step: commits.or_else(|| self.steps.explain(&Masked::new(&ids.spelling(test.id)))),
            times: self.times_for_page(test.id),
        }
    }

    fn times_for_page(&self, id: TestId) -> Vec<Option<f64>> {
        let runs = self.suite.history.runs.iter().take_while(|_| self.suite.detail == Detail::Page);
        runs.map(|run| run.seconds(id).map(f64::from)).collect()
    }

    pub fn owners_for_page(&mut self, tests: &[Listing]) -> Vec<String> {
        let is_wanted = self.suite.detail == Detail::Page && self.owners.is_some();
        if is_wanted { self.file_and_owners_of(tests).1 } else { Vec::new() }
    }

    fn file_and_owners(&mut self, id: TestId) -> (Option<String>, Vec<String>) {
        self.file_and_owners_of(&self.by_id.get(&id).cloned().unwrap_or_default())
    }

    fn file_and_owners_of(&mut self, tests: &[Listing]) -> (Option<String>, Vec<String>) {
        let files: Vec<_> = tests
            .iter()
            .filter_map(|test| {
                self.files.of(&self.suite.ids.spelling(test.id), test.scope, test.report)
            })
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
        Counts { failures, executions, .. }: Counts,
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
                self.steps.quarantine(&Quarantine {
                    test: test.id.to_string(),
                    reason: format!("Flaky: failed in {failures} of {executions} runs"),
                    ..Quarantine::default()
                })
            }
            _ => None,
        };
        step.or_else(|| self.steps.explain(&test.id))
    }

    /// It turns builds red by itself and not only with many others, and does not look broken.
    fn is_worth_a_quarantine(&self, test: &HealthTest, marks: &[Mark], cost: &Cost) -> bool {
        let red_streak = in_a_row(marks.iter(), Mark::is_red);
        let is_culprit = cost.red_runs.iter().any(|run| !self.outage_onsets.contains(run));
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

pub fn costliest_first(a: &HealthTest, b: &HealthTest) -> Ordering {
    let lost = |test: &HealthTest| test.seconds_lost.unwrap_or(0.0);
    let setbacks = |test: &HealthTest| test.failure_count + test.retry_count;
    let by_cost = b.red_builds.cmp(&a.red_builds).then(lost(b).total_cmp(&lost(a)));
    by_cost.then(setbacks(b).cmp(&setbacks(a))).then_with(|| a.id.cmp(&b.id))
}
