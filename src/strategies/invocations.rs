//! The invocations of one command, which are judged together.

use super::progress::Progress;
use super::rerun::Referee;
use crate::assemble::{Exits, RunLike};
use crate::execute::{Exit, Results};
use crate::model::{Code, Completion, Doubt, Mark, Problem, Run};
use crate::policy::Policy;

/// Those that have ended.
#[derive(Default)]
pub struct Invocations {
    /// Each with its place in the order of their starts.
    ended: Vec<(usize, Outcome)>,
    /// The gate would fail them.
    fail: bool,
}

/// What is judged of a command or of an invocation.
#[derive(Clone)]
pub struct Outcome {
    pub run: Run,
    pub completion: Completion,
    /// Of the reports of each later attempt.
    pub rerun_digests: Vec<u128>,
    /// Which failures were not rerun, and why.
    pub not_rerun: Vec<String>,
}

impl From<Progress> for Outcome {
    fn from(Progress { run, completion, rerun_digests, not_rerun, .. }: Progress) -> Self {
        Self { run, completion, rerun_digests, not_rerun: Vec::from_iter(not_rerun) }
    }
}

impl Invocations {
    /// Returns whether the command may go on to its later steps.
    pub fn judge(
        &mut self,
        number: usize,
        outcome: Outcome,
        referee: &dyn Referee,
        policy: &Policy,
    ) -> bool {
        // Asking takes the history, which a green build need not wait for.
        let could_change_verdict = !is_clean(&outcome.run)
            || policy.counts_skips()
            || self
                .ended
                .iter()
                .any(|(_, earlier)| earlier.run.reports.iter().any(|it| it.is_red()));
        self.add(number, outcome);
        if let Some(all) = could_change_verdict
            .then(|| join(self.ended.iter().map(|(_, it)| it.clone())))
            .flatten()
        {
            self.fail = !referee.opinion(&all.run, &all.completion).may_go_on;
        }
        !self.fail
    }

    /// The same where there is no gate, and each runner ends as it would by itself.
    pub fn note(&mut self, number: usize, outcome: Outcome) -> bool {
        let has_passed = outcome.run.info.exit_codes.iter().all(|code| *code == 0);
        self.fail |= !has_passed;
        self.add(number, outcome);
        has_passed
    }

    fn add(&mut self, number: usize, outcome: Outcome) {
        self.ended
            .insert(self.ended.partition_point(|(other, _)| *other < number), (number, outcome));
    }

    /// All of them, with the outcome of the `command` around them. It `is_runner` if it has no step but
    /// one invocation.
    pub fn join(self, mut command: Outcome, exit: &Exit, is_runner: bool) -> Outcome {
        let Some(mut all) = join(self.ended.into_iter().map(|(_, outcome)| outcome)) else {
            return command;
        };
        // A runner that was asked for no test is nothing to warn of beside one that was.
        if all.run.cases().next().is_some() {
            all.run.problems.retain(|problem| problem.code != Code::NoResults);
        }
        if exit.stop.is_some() {
            // The command says why they were stopped.
            all.run.problems.retain(|problem| problem.code != Code::Interrupted);
        } else if exit.code != 0 && !self.fail {
            let message = format!(
                "the command exited with {}, though no test failed it: look in the log for the step that did",
                exit.code
            );
            all.run.problems.push(Problem::new(Code::RunnerFailed, message));
            all.run.info.exit_codes.push(exit.code);
        } else if exit.code != 0 && !is_runner {
            // A later gate may let through the failure that this one did not.
            all.completion =
                all.completion.or_left_out(Some("the command may have had steps after it"));
        }
        if command.run.reports.is_empty() {
            command.run.info.exit_codes.clear();
            command.run.info.may_be_empty = true;
        }
        command.add(all);
        command
    }
}

impl Outcome {
    /// Of an attempt that no gate judges.
    pub fn of_one_attempt(Results { mut run, exit_code, completion, .. }: Results) -> Self {
        Exits::of_one_runner(&[exit_code]).add_unless_explained(&mut run);
        run.info.exit_codes = vec![exit_code];
        Self { run, completion, rerun_digests: Vec::new(), not_rerun: Vec::new() }
    }

    fn add(&mut self, other: Self) {
        self.run.merge(other.run);
        self.rerun_digests.extend(other.rerun_digests);
        self.not_rerun.extend(other.not_rerun);
        self.completion = match other.completion {
            Completion::Unknown(Doubt::Unwatched) if self.completion == Completion::Complete => {
                other.completion
            }
            _ => self.completion.clone().or_left_out(other.completion.why_incomplete()),
        };
    }
}

fn join(outcomes: impl Iterator<Item = Outcome>) -> Option<Outcome> {
    outcomes.reduce(|mut all, outcome| {
        all.add(outcome);
        all
    })
}

fn is_clean(run: &Run) -> bool {
    let mut problems = run.problems.iter().chain(run.reports.iter().flat_map(|it| &it.problems));
    problems.next().is_none() && run.cases().all(|case| case.mark() < Mark::Retried)
}
