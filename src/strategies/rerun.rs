//! The first attempt, and then reruns for as long as they could prove its failures to be flakes.
//!
//! `docs/reruns.md` gives the steps.

use foldhash::HashSet;

use super::findings::{Tally, forget_failures_in_isolation, is_cleared_narrowly, let_stand};
use super::measure::measure;
use super::progress::Progress;
use super::try_new::try_new;
use crate::analysis::run_problems;
use crate::assemble::Reach;
use crate::execute::{Error, Options, Selection, Tests};
use crate::model::{
    AttemptKind, Case, CaseIndex, Code, Completion, Confirm, Explanation, Finding, Level, Outcome,
    Problem, Run, Selector, TestId,
};
use crate::policy::{Opinion, Policy};
use crate::runners::driver::Obstacle;
use crate::text::count;

#[derive(Clone, Copy, Debug, Default)]
pub struct Reruns {
    /// How often a failed test is run again, and how often the whole command is.
    pub times: usize,
    /// With more failures than this outside quarantine, nothing is rerun.
    pub limit: usize,
    pub confirm: Confirm,
    /// How many more times each new test is executed.
    pub try_new: usize,
}

/// The gate, with the history and the baseline that a strategy knows nothing of.
pub trait Referee: Sync {
    fn opinion(&self, run: &Run, completion: &Completion) -> Opinion;
}

pub fn run_and_rerun(
    tests: &mut dyn Tests,
    referee: &dyn Referee,
    asked: Reruns,
    policy: &Policy,
) -> Result<Progress, Error> {
    let may_rerun = asked.times > 0;
    if may_rerun {
        tests.watch_checkout();
    }
    let may_excuse = policy.may_let_failures_through();
    let options = Options { to_the_end: may_rerun || may_excuse, may_excuse, ..Options::default() };
    let results = tests.run(Selection::All, options)?;
    let first_attempt = results.time;
    let progress = Progress::new(results, policy, asked.try_new > 0);
    let mut proof = Proof { progress, tests, referee, asked, policy };
    if may_rerun && proof.failures().next().is_some() {
        // However it ends, the run holds all that is known.
        let _ = match asked.confirm {
            Confirm::Never => proof.rerun_without_confirming(),
            Confirm::New | Confirm::Always => proof.rerun_and_confirm(),
        };
        let trusted = proof.trusted();
        proof.progress.reopen(|case| trusted.contains(&case));
        forget_failures_in_isolation(&mut proof.progress.run);
    }
    proof.check_without_failures();
    if may_rerun && asked.confirm != Confirm::Never && proof.run().cases().any(Case::was_retried) {
        let Opinion { lets_through, steady, .. } = proof.opinion();
        if lets_through {
            measure(&mut proof.progress, &steady, proof.tests, first_attempt);
        }
    }
    if asked.try_new > 0 && !proof.tests.is_told_to_stop() {
        let Opinion { lets_through, new, .. } = proof.opinion();
        if lets_through && !new.is_empty() {
            try_new(&mut proof.progress, &new, proof.tests, asked.try_new);
        }
    }
    let problems = &mut proof.progress.run.problems;
    if proof.tests.is_told_to_stop() && problems.iter().all(|it| it.code != Code::Interrupted) {
        problems.push(Problem::new(Code::Interrupted, "mcp-qa was told to stop"));
    }
    Ok(proof.progress)
}

/// No further attempt could help.
struct NoUse;

struct Proof<'a> {
    progress: Progress,
    tests: &'a mut dyn Tests,
    referee: &'a dyn Referee,
    asked: Reruns,
    policy: &'a Policy,
}

impl Proof<'_> {
    fn rerun_without_confirming(&mut self) -> Result<(), NoUse> {
        for number in 1..=self.asked.times {
            let failed = self.failed_ids();
            match self.select(&failed) {
                Ok(selected) => self.rerun_narrowly(&selected, &failed, number)?,
                Err(why) => self.rerun_whole(Some(why), number)?,
            }
        }
        Ok(())
    }

    fn rerun_and_confirm(&mut self) -> Result<(), NoUse> {
        let could_select = self.narrow_reruns(Self::failed_ids)?;
        if could_select && (self.is_proven() || !self.could_pass()) {
            return Ok(());
        }
        for number in 1..=self.asked.times {
            let obstacle = self.select(&self.failed_ids()).err();
            self.progress.reopen(|_| false);
            self.rerun_whole(obstacle, number)?;
            self.narrow_reruns(|proof| {
                let trusted = proof.trusted().into_iter().map(|case| proof.run().at(case).1);
                trusted.filter(|case| case.is_red()).map(|case| case.id).collect()
            })?;
            if self.is_proven() {
                break;
            }
        }
        Ok(())
    }

    /// Sees to it that failures which are let through hide no check that they kept from running.
    fn check_without_failures(&mut self) {
        let Completion::Outstanding { tests, why, is_only_check: true } = &self.progress.completion
        else {
            return;
        };
        if !self.opinion().lets_through || self.tests.is_told_to_stop() {
            return;
        }
        self.tests
            .say(&format!("Rerunning without the failures that are let through, because {why}"));
        let selected = self.progress.catalogue.rest_of_groups(tests);
        let results =
            self.tests.run(Selection::Only(&selected), Options::of_rerun(AttemptKind::Narrow));
        if results.is_ok_and(|it| {
            it.exit_code == 0 && it.run.problems.is_empty() && !it.run.cases().any(Case::is_red)
        }) {
            self.progress.completion = Completion::Complete;
        }
    }

    /// Reruns the failures that are `wanted`, until none is. False if they could not be selected.
    fn narrow_reruns(&mut self, wanted: fn(&Self) -> HashSet<TestId>) -> Result<bool, NoUse> {
        for number in 1..=self.asked.times {
            let wanted = wanted(self);
            if wanted.is_empty() {
                break;
            }
            let Ok(selected) = self.select(&wanted) else { return Ok(false) };
            self.rerun_narrowly(&selected, &wanted, number)?;
        }
        Ok(true)
    }

    /// The tests for which a pass in a narrow rerun is enough.
    fn trusted(&self) -> HashSet<CaseIndex> {
        match self.asked.confirm {
            Confirm::Never => self.run().find(Case::failed_at_first).into_iter().collect(),
            Confirm::New => self.opinion().known_flakes,
            Confirm::Always => {
                let mut known = self.opinion().known_flakes;
                known.retain(|case| Tally::of(self.run().at(*case).1).whole_passes > 0);
                known
            }
        }
    }

    fn is_proven(&self) -> bool {
        let trusted = self.trusted();
        self.run().find(is_cleared_narrowly).iter().all(|case| trusted.contains(case))
            && self.opinion().lets_through
    }

    /// Whether the build would pass, were each test that has ever passed to pass in a whole attempt.
    fn could_pass(&self) -> bool {
        let mut run = self.run().clone();
        let withheld = &self.progress.catalogue.withheld;
        let has_passed = |case: &Case| Tally::of(case).has_passed() || withheld.contains(&case.id);
        for case in run.find(|case| case.is_red() && has_passed(case)) {
            run.case_mut(case).full_result_mut().outcome = Outcome::Passed;
        }
        self.referee.opinion(&run, &Completion::Complete).lets_through
    }

    /// An error says why it takes the whole command.
    fn select(&self, wanted: &HashSet<TestId>) -> Result<Vec<Selector>, Obstacle> {
        let Progress { catalogue, completion, .. } = &self.progress;
        let selected = catalogue.rerun_selection(wanted, completion);
        // That a command takes no selection at all says more than anything else.
        let tests = selected.as_deref().unwrap_or_default();
        self.tests.check(Selection::Only(tests), Options::of_rerun(AttemptKind::Narrow))?;
        selected
    }

    fn rerun_narrowly(
        &mut self,
        selected: &[Selector],
        failed: &HashSet<TestId>,
        number: usize,
    ) -> Result<(), NoUse> {
        self.check_use()?;
        let what = self.failures().filter(|case| failed.contains(&case.id));
        let what = count(what.count(), "failed test");
        self.tests.say(&format!("Rerunning {what} ({number} of {})", self.asked.times));
        let changed_file = self.changed_file();
        let attempt =
            self.attempt(Selection::Only(selected), Options::of_rerun(AttemptKind::Narrow));
        // The rerun still tells the failures that the change mended from those that it did not.
        let Some(file) = changed_file else { return attempt };
        Err(self.blame(&file, |case| is_cleared_narrowly(case) && failed.contains(&case.id)))
    }

    fn rerun_whole(&mut self, obstacle: Option<Obstacle>, number: usize) -> Result<(), NoUse> {
        self.check_use()?;
        let what = count(self.failures().count(), "failed test");
        let may_excuse = self.policy.may_let_failures_through();
        let options =
            Options { without_cache: true, may_excuse, ..Options::of_rerun(AttemptKind::Confirm) };
        if let Err(why) = self.tests.check(Selection::All, options) {
            return Err(self.refuse(&why));
        }
        // Were it to pass, a command with no known runner would go on to its later steps.
        if let Some(file) = self.changed_file() {
            self.refuse(&format!("the tests changed {file}"));
            return Err(self.blame(&file, Case::is_red));
        }
        let number = format!("{number} of {}", self.asked.times);
        self.tests.say(&match obstacle {
            Some(why) => {
                format!("Rerunning all tests for {what} ({number}), because {why}")
            }
            None => {
                format!("Rerunning all tests, to confirm that they can pass together ({number})")
            }
        });
        self.attempt(Selection::All, options)
    }

    fn attempt(&mut self, selection: Selection, options: Options) -> Result<(), NoUse> {
        let results = self.tests.run(selection, options).map_err(|error| {
            let problem = Problem::new(Code::RunnerFailed, format!("the rerun failed: {error}"));
            self.progress.run.problems.push(problem);
            NoUse
        })?;
        let reach = match selection {
            Selection::All => Reach::Whole,
            Selection::Only(_) => Reach::Narrowed,
        };
        if self.progress.add(results, reach, &self.tests.ids()) {
            return Ok(());
        }
        self.tests.say("The rerun cleared nothing: it ran no test, or failed outside its tests");
        Err(NoUse)
    }

    /// If another attempt is no use though a test fails, this tells the user why.
    fn check_use(&mut self) -> Result<(), NoUse> {
        let failures = self.failures().count();
        if failures == 0 || self.tests.is_told_to_stop() {
            return Err(NoUse);
        }
        // The limit is there for a broken build, of which quarantined failures are no sign.
        let limit = self.asked.limit;
        let is_over_limit = failures > limit
            && failures > limit.saturating_add(self.opinion().quarantined_failures);
        let problems = run_problems(self.run(), &self.tests.ids()).into_iter();
        let mut problems = problems.map(|problem| self.policy.levelled(problem));
        let why_not = match problems.find(|problem| problem.level == Level::Deny) {
            Some(problem) => format!("{} fails the build anyway", problem.code),
            None if is_over_limit => format!("--rerun-limit is {}", self.asked.limit),
            None => return Ok(()),
        };
        Err(self.refuse(&why_not))
    }

    fn refuse(&mut self, why: &str) -> NoUse {
        let what = count(self.failures().count(), "failed test");
        self.tests.say(&format!("Not rerunning {what}: {why}"));
        self.progress.not_rerun = Some(format!("{what}, because {why}"));
        NoUse
    }

    fn changed_file(&self) -> Option<String> {
        let faults = self.failures().flat_map(Case::faults);
        let texts = faults.flat_map(|it| [&it.message, &it.details, &it.cause_in_output]);
        self.tests.changed_file(&Vec::from_iter(texts.map(|text| text.original())))
    }

    fn blame(&mut self, file: &str, is_affected: impl Fn(&Case) -> bool) -> NoUse {
        let grounds = format!("with {file} changed, a rerun tests other code");
        for case in self.run().find(is_affected) {
            let explanation = Explanation::new(Finding::ChangedCheckout, &grounds, false);
            let_stand(&mut self.progress.run, case, explanation);
        }
        NoUse
    }

    fn opinion(&self) -> Opinion {
        let completion = match &self.progress.completion {
            // That is seen to last of all.
            Completion::Outstanding { is_only_check: true, .. } => &Completion::Complete,
            completion => completion,
        };
        self.referee.opinion(self.run(), completion)
    }

    fn run(&self) -> &Run {
        &self.progress.run
    }

    fn failed_ids(&self) -> HashSet<TestId> {
        self.failures().map(|case| case.id).collect()
    }

    fn failures(&self) -> impl Iterator<Item = &Case> {
        self.run().cases().filter(|case| case.is_red())
    }
}
