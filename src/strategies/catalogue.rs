//! The tests that the attempts have shown, and which of them a rerun selects.

use foldhash::{HashMap, HashSet};

use crate::execute::Results;
use crate::model::{Attempt, Case, Completion, Doubt, Outcome, Report, Run, Selector, TestId};
use crate::runners::driver::Obstacle;

/// In the order in which they first ran.
#[derive(Default)]
pub struct Catalogue {
    tests: Vec<Test>,
    indexes: HashMap<(TestId, Option<Selector>), usize>,
}

struct Test {
    id: TestId,
    selector: Option<Selector>,
    /// That of its latest execution, or else a skip.
    outcome: Outcome,
}

impl Catalogue {
    pub fn add(&mut self, results: &Results) {
        let mut executed = HashSet::default();
        for (case, selector) in results.tests() {
            let index = *self.indexes.entry((case.id, selector.cloned())).or_insert_with(|| {
                let selector = selector.cloned();
                self.tests.push(Test { id: case.id, selector, outcome: Outcome::Skipped });
                self.tests.len() - 1
            });
            // Of the cases that a runner cannot tell apart, a failure stands.
            if case.mark().is_execution() && (executed.insert(index) || case.is_red()) {
                self.tests[index].outcome = case.outcome();
            }
        }
    }

    /// The failures of `so_far`, the tests that the last attempt left outstanding, and their groups.
    pub fn rerun_selection(
        &self,
        so_far: &Run,
        last: &Completion,
    ) -> Result<Vec<Selector>, Obstacle> {
        let mut wanted: HashSet<&Selector> = HashSet::default();
        match last {
            Completion::Unknown(Doubt::LeftOut(why)) => return Err(why.clone()),
            Completion::Outstanding { tests, why } => {
                let executed = self.tests.iter().filter(|test| test.outcome != Outcome::Skipped);
                let executed: HashSet<_> = executed.flat_map(|test| &test.selector).collect();
                // A runner that stopped before a test may have skipped more than tests.
                if !tests.iter().all(|test| executed.contains(test)) {
                    return Err(why.clone());
                }
                wanted.extend(tests);
            }
            Completion::Complete | Completion::Unknown(Doubt::Unwatched) => {}
        }
        let mut unselected: HashSet<TestId> = red_ids(so_far);
        let red = unselected.clone();
        for test in self.tests.iter().filter(|test| test.outcome.is_red() && red.contains(&test.id))
        {
            wanted.insert(test.selector.as_ref().ok_or(NO_SELECTOR)?);
            unselected.remove(&test.id);
        }
        if !unselected.is_empty() {
            return Err(NO_SELECTOR.into());
        }
        let all = || self.tests.iter().flat_map(|test| &test.selector);
        let groups: HashSet<&String> = wanted.iter().flat_map(|test| &test.group).collect();
        wanted
            .extend(all().filter(|test| test.group.as_ref().is_some_and(|it| groups.contains(it))));
        Ok(all().filter(|test| wanted.remove(test)).cloned().collect())
    }

    /// Lists as passed each heading that failed in `so_far`, if all the tests under it passed in `rerun`.
    pub fn add_passed_headings(&self, rerun: &mut Results, so_far: &Run) {
        let headings = self.tests.iter().filter(|test| test.outcome.is_red());
        let headings = headings.filter_map(|test| Some((test.id, test.selector.as_ref()?)));
        let headings: HashMap<_, _> =
            headings.filter(|(_, selector)| selector.is_heading).collect();
        for (report, failure) in so_far.cases_by_report().filter(|(_, case)| case.is_red()) {
            let Some(heading) = headings.get(&failure.id) else { continue };
            let under = rerun.tests().filter(|(_, test)| test.is_some_and(|it| heading.holds(it)));
            let under: Vec<&Case> = under.map(|(case, _)| case).collect();
            let is_clean = under.iter().all(|case| case.id != failure.id && !case.is_red());
            if is_clean && under.iter().any(|case| case.mark().is_pass()) {
                let (mut pass, scopes) = (failure.clone(), vec![report.scope(failure).clone()]);
                pass.scope = 0;
                pass.set_attempts(Outcome::Passed, vec![Attempt::bare(Outcome::Passed, None)]);
                rerun.run.reports.push(Report { cases: vec![pass], scopes, ..Report::default() });
                rerun.selectors.push(Some((*heading).clone()));
            }
        }
    }
}

const NO_SELECTOR: &str = "the runner did not say how to select a failed test";

fn red_ids(run: &Run) -> HashSet<TestId> {
    run.cases().filter(|case| case.is_red()).map(|case| case.id).collect()
}
