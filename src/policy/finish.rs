//! Whether a runner that failed got to the end. If it stopped at a failure that is let through,
//! the tests that it never reached may be broken too.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::evidence::Evidence;
use super::rules::{MAX_MISSING, MIN_TESTS};
use super::user_policy::Policy;
use super::witnesses::{is_deleted, witnesses};
use crate::analysis::{Outline, Snapshot, final_failure, is_executed_test};
use crate::identity::{TestIdentity, class_and_name};
use crate::model::{Case, Code, Completion, Decision, Ids, Mark, Problem, Run, TestId};
use crate::runners::was_skipped_for_a_failure;
use crate::text::{count, some_of};

/// For a gate that would pass.
pub fn unverified(policy: &Policy, evidence: &Evidence) -> Option<Problem> {
    if *evidence.completion != Completion::UNWATCHED {
        return evidence.completion.problem();
    }
    let info = &evidence.run.info;
    let code = info.exit_codes.iter().find(|code| **code != 0 || info.is_exit_masked)?;
    if info.decision() == Some(Decision::Pass)
        || policy.limits.get(&MIN_TESTS).is_some_and(|least| least.number() > 0.0)
    {
        return None;
    }
    let doubt = doubt(policy, evidence)?;
    Some(Problem::new(Code::UnverifiedExit, format!("the runner exited with {code}, and {doubt}")))
}

fn doubt(policy: &Policy, evidence: &Evidence) -> Option<String> {
    let (run, ids, allowed) = (evidence.run, evidence.ids, policy.allowed());
    let mut reached = Snapshot::of(&without_unreached(run, ids));
    let mut baseline =
        evidence.baseline.map(Snapshot::of).filter(|run| run.outline.is_finished(&allowed));
    if let Some(baseline) = &mut baseline {
        Snapshot::unify_ids([baseline, &mut reached], ids);
    }
    // A red baseline may have stopped early itself, so the history is asked too.
    let past = evidence.past.or(evidence.baseline_past);
    let asked = past.filter(|_| baseline.as_ref().is_none_or(|run| run.outline.has_failure));
    let mut witnesses = asked.map(|past| witnesses(past, &allowed)).unwrap_or_default();
    witnesses.extend(&baseline);
    // Runs that all stopped at a failure agree with each other, and show nothing.
    let may_have_stopped = Outline::of(run).ends_in_failure;
    if witnesses.iter().all(|witness| may_have_stopped && witness.outline.ends_in_failure) {
        let advice = "give --min-tests, or a --baseline or --history whose tests all ran";
        return Some(format!("nothing shows that it got to the end: {advice}"));
    }
    let is_shared = |id| asked.is_some_and(|past| past.history.is_shared(id));
    let is_absent = |test: &TestIdentity| {
        let test = test.shared_elsewhere(is_shared(test.id));
        reached.mark_of(test) == Mark::Absent
            && past.is_none_or(|past| !is_deleted(test, &reached, past, &allowed))
    };
    // Tests that share an id are numbered, so that each counts once however many runs had it.
    let mut absent = BTreeSet::new();
    for witness in &witnesses {
        // What looks like a move may be a copy, whose original the runner never got to.
        let may_be_copied = |test: &TestIdentity| may_have_stopped && witness.moved.holds(test.id);
        let lost = witness.reached().filter(|test| is_absent(test) || may_be_copied(test));
        let lost: Vec<TestId> = lost.map(|test| test.id).collect();
        let numbered = lost.chunk_by(|a, b| a == b).flat_map(|same_id| same_id.iter().zip(0..));
        absent.extend(numbered.map(|(id, number)| (ids.spelling(*id), number)));
    }
    let is_new = |id| witnesses.iter().all(|witness| witness.mark(id) == Mark::Absent);
    let absent = without_renamed(absent.into_iter().map(|(id, _)| id).collect(), run, ids, is_new);
    let tolerated = policy.limits.get(&MAX_MISSING).map_or(0.0, |most| most.number());
    (absent.len() as f64 > tolerated).then(|| {
        format!(
            "may have stopped before {} that used to run ({}): if they were deleted, give --min-tests \
             or record a green run",
            count(absent.len(), "test"),
            some_of(&absent, absent.len()),
        )
    })
}

/// Some runners list the tests that they never reached as skipped, and so do those that leave out
/// a test because another failed.
fn without_unreached(run: &Run, ids: &Ids) -> Run {
    let mut run = run.clone();
    let has_stopped = run.reports.iter().any(|report| final_failure(report, ids).is_some());
    for report in run.reports.iter_mut().filter(|_| has_stopped) {
        let is_all_skipped = !report.cases.iter().any(|case| is_executed_test(case, ids));
        let Some(first) = final_failure(report, ids).or(is_all_skipped.then_some(0)) else {
            continue;
        };
        report.cases.extract_if(first.., |case| !case.mark().is_execution()).for_each(drop);
    }
    let follows_a_failure = |case: &Case| {
        !case.mark().is_execution()
            && case.faults().any(|skip| was_skipped_for_a_failure(skip.message.original()))
    };
    run.reports.iter_mut().for_each(|report| report.cases.retain(|case| !follows_a_failure(case)));
    run
}

/// A new id stands in for one that is absent from its class, if a test ran after the last failure.
fn without_renamed(
    absent: Vec<String>,
    run: &Run,
    ids: &Ids,
    is_new: impl Fn(TestId) -> bool,
) -> Vec<String> {
    let mut new_ids: HashMap<String, HashSet<TestId>> = HashMap::default();
    let ran_on = !absent.is_empty() && !Outline::of(run).ends_in_failure;
    for report in run.reports.iter().filter(|report| ran_on && final_failure(report, ids).is_none())
    {
        for case in
            report.cases.iter().filter(|case| is_executed_test(case, ids) && is_new(case.id))
        {
            new_ids
                .entry(class_and_name(&ids.spelling(case.id)).0.into())
                .or_default()
                .insert(case.id);
        }
    }
    let mut is_replaced = |id: &str| {
        let spare = new_ids.get_mut(class_and_name(id).0);
        spare.is_some_and(|spare| spare.extract_if(|_| true).next().is_some())
    };
    // A test that is still listed under its own id was not renamed.
    let skips = run.cases().filter(|case| ran_on && !case.mark().is_execution());
    let skipped: HashSet<String> = skips.map(|case| ids.spelling(case.id)).collect();
    absent.into_iter().filter(|id| skipped.contains(id) || !is_replaced(id)).collect()
}
