//! What a test's attempts show, if it has both failed and passed.

use crate::model::{Case, CaseIndex, Explanation, Finding, Outcome, Run};
use crate::text::count;

/// How a test fared. A runner's own retries count as one attempt, which ends as the last of them does.
#[derive(Default)]
pub struct Tally {
    pub whole_passes: usize,
    pub whole_failures: usize,
    pub narrow_passes: usize,
}

impl Tally {
    pub fn of(case: &Case) -> Self {
        let attempts = case.attempts();
        let Some(first_rerun) = attempts.iter().position(|attempt| attempt.is_rerun) else {
            return Self::default();
        };
        let mut tally = Self::default();
        for attempt in &attempts[first_rerun.saturating_sub(1)..] {
            match (attempt.is_narrow, attempt.outcome) {
                (false, Outcome::Passed) => tally.whole_passes += 1,
                (false, Outcome::Failed | Outcome::Errored) => tally.whole_failures += 1,
                (true, Outcome::Passed) => tally.narrow_passes += 1,
                _ => {}
            }
        }
        tally
    }

    pub fn has_passed(&self) -> bool {
        self.whole_passes + self.narrow_passes > 0
    }
}

pub fn is_cleared_narrowly(case: &Case) -> bool {
    case.was_retried() && case.attempts().last().is_some_and(|attempt| attempt.is_narrow)
}

/// Gives each test that was rerun the finding that its attempts now show, or none.
pub fn explain_failures(run: &mut Run, whole_attempts: usize) {
    let is_settled = |found: &Explanation| found.finding == Finding::ChangedCheckout;
    for index in run.find(|it| it.failed_at_first() && !it.explanation().is_some_and(is_settled)) {
        let case = run.case_mut(index);
        let explanation = case.is_red().then(|| explain(&Tally::of(case), whole_attempts));
        case.full_result_mut().explanation = explanation.flatten().map(Box::new);
    }
}

fn explain(tally: &Tally, whole_attempts: usize) -> Option<Explanation> {
    let Tally { whole_passes, whole_failures, narrow_passes } = *tally;
    let narrow = count(narrow_passes, "narrow rerun");
    let failed =
        format!("it failed in {whole_failures} of {}", count(whole_attempts, "whole attempt"));
    let (finding, grounds) = match (whole_passes, narrow_passes, whole_failures) {
        (0, 0, _) => return None,
        (0, _, 2..) => (Finding::OrderDependent, format!("{failed}, and passed in {narrow}")),
        (0, _, _) => (Finding::Unconfirmed, format!("it passed only in {narrow}")),
        (_, _, 0) => (Finding::Unconfirmed, "it failed only in a narrow rerun".into()),
        _ => (Finding::Unconfirmed, failed),
    };
    Some(Explanation::new(finding, &grounds, whole_passes > 0 && whole_failures > 0))
}

/// A test that is rerun with another, and fails only there, needs the rest of the suite. It is no flake.
pub fn forget_failures_in_isolation(run: &mut Run) {
    let needs_others = |case: &Case| {
        let Tally { whole_passes, whole_failures, narrow_passes } = Tally::of(case);
        case.was_retried()
            && whole_passes > 1
            && whole_failures + narrow_passes == 0
            && case.attempts().iter().all(|attempt| attempt.is_narrow || !attempt.outcome.is_red())
    };
    for index in run.find(needs_others) {
        let case = run.case_mut(index);
        let first = Vec::from_iter(case.attempts().first().cloned());
        case.set_attempts(Outcome::Passed, first);
    }
}

/// Makes the failure of this test stand.
pub fn let_stand(run: &mut Run, case: CaseIndex, explanation: Explanation) {
    let case = run.case_mut(case);
    case.reopen();
    case.full_result_mut().explanation = Some(Box::new(explanation));
}
