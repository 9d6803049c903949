//! The tests that the attempts have shown, and which of them a rerun selects.

use foldhash::{HashMap, HashSet};

use crate::assemble::Reach;
use crate::execute::Results;
use crate::identity::pair_up;
use crate::model::{
    Attempt, Case, Completion, Doubt, Ids, Mark, Outcome, Report, Run, Selector, TestId,
};
use crate::runners::driver::Obstacle;

/// In the order in which they first ran.
#[derive(Default)]
pub struct Catalogue {
    tests: Vec<Test>,
    indexes: HashMap<(TestId, Option<Selector>), usize>,
    /// How many cases of each shared code an attempt has executed at most.
    sizes: HashMap<String, usize>,
    /// The tests that have passed in an attempt in which one that shares their code did not.
    pub withheld: HashSet<TestId>,
}

struct Test {
    id: TestId,
    selector: Option<Selector>,
    /// That of its latest execution, or else a skip.
    outcome: Outcome,
    has_failed: bool,
}

impl Catalogue {
    pub fn add(&mut self, results: &Results) {
        let mut executed = HashSet::default();
        for (case, selector) in results.tests() {
            let index = *self.indexes.entry((case.id, selector.cloned())).or_insert_with(|| {
                let selector = selector.cloned();
                self.tests.push(Test {
                    id: case.id,
                    selector,
                    outcome: Outcome::Skipped,
                    has_failed: false,
                });
                self.tests.len() - 1
            });
            // Of the cases that a runner cannot tell apart, a failure stands.
            if case.mark().is_execution() && (executed.insert(index) || case.is_red()) {
                self.tests[index].outcome = case.outcome();
            }
            self.tests[index].has_failed |= case.mark() >= Mark::Retried;
        }
        for (code, cases) in executed_by_shared_code(results) {
            let size = self.sizes.entry(code.to_owned()).or_default();
            *size = cases.len().max(*size);
        }
    }

    /// The `failed` tests, those that the last attempt left outstanding, and what belongs to them.
    pub fn rerun_selection(
        &self,
        failed: &HashSet<TestId>,
        last: &Completion,
    ) -> Result<Vec<Selector>, Obstacle> {
        let mut wanted: HashSet<&Selector> = HashSet::default();
        match last {
            Completion::Unknown(Doubt::LeftOut(why)) => return Err(why.clone()),
            Completion::Outstanding { tests, why, .. } => {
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
        self.selection(wanted, failed, |test| test.outcome.is_red())
    }

    /// The tests with these ids that have failed in any attempt, and what belongs to them.
    pub fn flake_selection(&self, ids: &HashSet<TestId>) -> Result<Vec<Selector>, Obstacle> {
        self.selection(HashSet::default(), ids, |test| test.has_failed)
    }

    /// The tests with these ids, and what belongs to them.
    pub fn selection_of(&self, ids: &HashSet<TestId>) -> Result<Vec<Selector>, Obstacle> {
        self.selection(HashSet::default(), ids, |_| true)
    }

    /// The groups of the `failed` tests, without any that shares its code with one. A group that has no other
    /// test is there as its container.
    pub fn rest_of_groups(&self, failed: &[Selector]) -> Vec<Selector> {
        let groups: HashSet<_> = failed.iter().map(|test| &test.group).collect();
        let codes: HashSet<_> = failed.iter().map(|test| &test.shared_code).collect();
        let all = self.tests.iter().flat_map(|test| &test.selector);
        let rest =
            all.filter(|test| groups.contains(&test.group) && !codes.contains(&test.shared_code));
        rest.cloned().chain(failed.iter().map(|test| Selector::new(&test.container, &[]))).collect()
    }

    fn selection<'a>(
        &'a self,
        mut wanted: HashSet<&'a Selector>,
        ids: &HashSet<TestId>,
        is_meant: fn(&Test) -> bool,
    ) -> Result<Vec<Selector>, Obstacle> {
        let mut unselected = ids.clone();
        for test in self.tests.iter().filter(|test| is_meant(test) && ids.contains(&test.id)) {
            wanted.insert(test.selector.as_ref().ok_or(NO_SELECTOR)?);
            unselected.remove(&test.id);
        }
        if !unselected.is_empty() {
            return Err(NO_SELECTOR.into());
        }
        let all = || self.tests.iter().flat_map(|test| &test.selector);
        let ties: [fn(&Selector) -> &Option<String>; 2] = [|it| &it.shared_code, |it| &it.group];
        for tie in ties {
            let tied: HashSet<&String> = wanted.iter().flat_map(|test| tie(test)).collect();
            wanted.extend(all().filter(|test| tie(test).iter().any(|it| tied.contains(it))));
        }
        Ok(all().filter(|test| wanted.remove(test)).cloned().collect())
    }

    /// Removes from `rerun` each pass that would clear a failure of `so_far`, unless all the cases that
    /// share its code passed too. The failure may only have moved to another of their names.
    pub fn withhold_partial_passes(
        &mut self,
        rerun: &mut Results,
        so_far: &Run,
        reach: Reach,
        ids: &Ids,
    ) {
        let is_partial = |(code, cases): &(&str, Vec<&Case>)| {
            cases.iter().any(|case| case.is_red())
                || reach != Reach::Whole && self.sizes.get(*code) > Some(&cases.len())
        };
        let partial = executed_by_shared_code(rerun).into_iter().filter(is_partial);
        let partial: HashSet<&str> = partial.map(|(code, _)| code).collect();
        // An id may hold text that differs in each attempt, so only pairing finds the failure's own pass.
        let pairs = pair_up(so_far, &rerun.run, ids, Case::is_red).into_iter();
        let pairs = pairs.filter(|pair| pair.ours.iter().any(|case| so_far.at(*case).1.is_red()));
        let clearing = pairs.flat_map(|pair| pair.theirs).map(|case| rerun.run.at(case).1);
        let clearing: HashSet<TestId> = clearing.map(|case| case.id).collect();
        let is_kept = |(case, test): (&Case, Option<&Selector>)| {
            let code = test.and_then(|test| test.shared_code.as_deref());
            !(case.mark().is_pass()
                && clearing.contains(&case.id)
                && code.is_some_and(|code| partial.contains(code)))
        };
        let kept = Vec::from_iter(rerun.tests().map(is_kept));
        let withheld = rerun.run.cases().zip(&kept).filter(|(_, is_kept)| !**is_kept);
        self.withheld.extend(withheld.map(|(case, _)| case.id));
        let [mut for_cases, mut for_selectors] = [kept.iter(), kept.iter()];
        for report in &mut rerun.run.reports {
            report.cases.retain(|_| for_cases.next() == Some(&true));
        }
        rerun.selectors.retain(|_| for_selectors.next() == Some(&true));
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

const NO_SELECTOR: &str = "the runner did not say how to select a test";

fn executed_by_shared_code(results: &Results) -> HashMap<&str, Vec<&Case>> {
    let mut by_code: HashMap<&str, Vec<&Case>> = HashMap::default();
    for (case, test) in results.tests().filter(|(case, _)| case.mark().is_execution()) {
        if let Some(code) = test.and_then(|test| test.shared_code.as_deref()) {
            by_code.entry(code).or_default().push(case);
        }
    }
    by_code
}
