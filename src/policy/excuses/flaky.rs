//! Whether a test's history explains its failure. `docs/flakiness.md` gives the conditions.

use crate::analysis::{
    ALPHA, BREAKAGE, Class, History, Step, classify, ending_chance, in_a_row, marks_of,
    without_breakages,
};
use crate::model::{Case, Finding, Fingerprint, Mark, Report};
use crate::policy::evidence::Ruling;
use crate::policy::past::{Past, without_misleading};
use crate::text::count;

pub fn rule(report: &Report, case: &Case, past: &Past, shares_title: bool) -> Ruling {
    if case.explanation().is_some_and(|found| found.finding != Finding::Unconfirmed) {
        return Err("No history excuses that.".into());
    }
    explain((report, case), past, shares_title, case.failed_reruns(), |mark| mark)
}

/// Whether it would be excused if each pass on retry were a failure. The build at hand counts once.
///
/// So a test that needs a rerun in every build, as one that depends on the others does, is soon none.
pub fn is_known_flake(report: &Report, case: &Case, past: &Past, shares_title: bool) -> bool {
    let strictly = |mark| if mark == Mark::Retried { Mark::Failed } else { mark };
    explain((report, case), past, shares_title, 0, strictly).is_ok()
}

/// `read` says what each mark in the test's past counts as.
fn explain(
    (report, case): (&Report, &Case),
    past: &Past,
    shares_title: bool,
    failed_reruns: usize,
    read: fn(Mark) -> Mark,
) -> Ruling {
    if shares_title {
        return Err(
            "Several tests with its title failed, and a history cannot tell them apart.".into()
        );
    } else if !past.is_ordered {
        return Err("The order of its history is in doubt.".into());
    }
    let (history, test) = (&past.history, past.history.identity(case.id, report.scope(case)));
    let [all, own] = [past.evidence(), &past.own_branch]
        .map(|runs| Vec::from_iter(marks_of(test, runs).into_iter().map(read)));
    let mut marks = without_misleading(&all, past.evidence());
    let mut has_guessed_flake = false;
    for (mark, _) in
        marks.iter_mut().zip(past.evidence()).filter(|(_, run)| run.guessed.holds(test.id))
    {
        has_guessed_flake |= std::mem::replace(mark, Mark::Absent) >= Mark::Retried;
    }
    let own_marks = without_misleading(&own, &past.own_branch);
    let streak =
        streak(&marks, history, &own_marks).max(streak(&all, history, &own)) + failed_reruns;
    let (mut before, runs) = history.steps(&marks);
    before.truncate(before.iter().rposition(|step| !step.ended_red()).map_or(0, |last| last + 1));
    let red = before.iter().filter(|step| step.ended_red()).count();
    let earlier = count(before.len(), "earlier run");
    if streak >= BREAKAGE {
        return Err(format!(
            "It is red {streak} times in a row, and a flake is excused twice at most."
        ));
    }
    match classify(&before, history.method).class {
        Class::Flaky => {}
        _ if has_guessed_flake => {
            return Err(
                "It seems to have moved, but the earlier failures may be another test's.".into()
            );
        }
        Class::Stable => return Err(format!("It never flaked in {earlier}.")),
        Class::Recovered => {
            return Err("Its earlier failures were over, so this one is new.".into());
        }
        _ => return Err("Its history before this red streak does not show it to be flaky.".into()),
    }
    if red * 2 > before.len() {
        return Err(format!("It failed in {red} of {earlier}, which is too often for a flake."));
    }
    let ending = [&before[..], &vec![Step::Failed; streak]].concat();
    if ending_chance(&ending) < ALPHA {
        let what = if streak == 1 { "a red run" } else { "two reds in a row" };
        return Err(format!("It flakes too rarely to explain {what}."));
    }
    let flakes = without_breakages(&before).map(|index| &history.runs[runs[index]]);
    let says_something = |way: &Fingerprint| !way.says_nothing();
    let known: Vec<_> =
        flakes.flat_map(|run| run.fingerprints(test)).filter(says_something).collect();
    let is_known = |ours| known.iter().any(|way| way.is_same_failure(ours));
    if !known.is_empty() && !case.fingerprints().filter(says_something).all(is_known) {
        return Err("It is flaky, but has never flaked in this way.".into());
    }
    let flaked = before.iter().filter(|step| **step != Step::Passed).count();
    Ok(format!("It is a known flake, which failed or was retried in {flaked} of {earlier}."))
}

/// The reds in a row that this failure ends, outages included.
fn streak(marks: &[Mark], history: &History, own_branch: &[Mark]) -> usize {
    let Some((judged, earlier)) = history.runs.split_last() else { return 1 };
    // Where all branches give evidence, another branch's pass must not end this one's streak.
    let branch = judged.info.branch.as_ref();
    let on_branch = marks
        .iter()
        .zip(earlier)
        .filter(|(_, run)| branch.is_some() && run.info.branch.as_ref() == branch);
    let anywhere = in_a_row(marks.iter(), Mark::is_red) + in_a_row(own_branch.iter(), Mark::is_red);
    1 + in_a_row(on_branch.map(|(mark, _)| mark), Mark::is_red).max(anywhere)
}
