//! Executing new tests some more times, so that a flaky one is not merged.

use foldhash::{HashMap, HashSet};

use super::findings::let_stand;
use super::lookup::experiment;
use super::progress::Progress;
use crate::execute::{Conditions, Selection, Tests};
use crate::identity::pair_up;
use crate::model::{CaseIndex, Code, Counts, Explanation, Finding, Mark, Problem};
use crate::text::count;

/// Lets the failure of each of the `new` tests stand that has failed once, now or in `times` more executions.
pub fn try_new(progress: &mut Progress, new: &[CaseIndex], tests: &mut dyn Tests, times: usize) {
    let first = |case: &CaseIndex| Counts {
        runs: 1,
        failures: progress.run.at(*case).1.was_retried().into(),
    };
    let mut counts: HashMap<CaseIndex, Counts> =
        new.iter().map(|case| (*case, first(case))).collect();
    if let Err(why) = execute(progress, &mut counts, tests, times) {
        let message =
            format!("--try-new did not try {}, because {why}", count(new.len(), "new test"));
        progress.run.problems.push(Problem::new(Code::NotTried, message));
    }
    for (case, Counts { runs, failures }) in counts.into_iter().filter(|(_, it)| it.failures > 0) {
        let grounds = format!("it failed in {failures} of {}", count(runs, "execution"));
        let_stand(&mut progress.run, case, Explanation::new(Finding::NewFlaky, &grounds, true));
    }
}

fn execute(
    progress: &mut Progress,
    counts: &mut HashMap<CaseIndex, Counts>,
    tests: &mut dyn Tests,
    times: usize,
) -> Result<(), String> {
    let ids: HashSet<_> = counts.keys().map(|case| progress.run.at(*case).1.id).collect();
    let (selected, options) =
        (progress.catalogue.selection_of(&ids), experiment(Conditions::default(), None));
    // The whole command is never repeated for this, since it has passed, and may deploy.
    tests.check(Selection::Only(selected.as_deref().unwrap_or_default()), options)?;
    let selected = selected?;
    tests.say(&format!("Trying {} {times} more times", count(counts.len(), "new test")));
    let first_ids: HashSet<_> = progress.run.cases().map(|case| case.id).collect();
    for _ in 0..times {
        let results =
            tests.run(Selection::Only(&selected), options).map_err(|error| error.cause)?;
        progress.rerun_digests.push(results.run.content());
        let pairs = pair_up(&progress.run, &results.run, &tests.ids(), |case| {
            ids.contains(&case.id) || !first_ids.contains(&case.id)
        });
        // A test whose id differs each time fails under another one.
        let strangers =
            pairs.iter().filter(|pair| pair.ours.is_empty()).flat_map(|pair| &pair.theirs);
        let strangers = Vec::from_iter(strangers.copied());
        for pair in pairs {
            let theirs = if pair.theirs.is_empty() { &strangers } else { &pair.theirs };
            let cases = theirs.iter().map(|case| results.run.at(*case).1);
            let Some(worst) =
                cases.filter(|it| it.mark().is_execution()).max_by_key(|it| it.mark())
            else {
                continue;
            };
            for index in pair.ours {
                let Some(counts) = counts.get_mut(&index) else { continue };
                counts.add(worst.mark() >= Mark::Retried);
                let failure = worst.attempts().iter().find(|attempt| attempt.outcome.is_red());
                failure
                    .into_iter()
                    .for_each(|it| progress.run.case_mut(index).add_rerun(it.clone()));
            }
        }
        // A new test that hangs, or kills its runner, has not passed.
        let mut problems = results.run.problems.into_iter();
        if let Some(died) =
            problems.find(|it| matches!(it.code, Code::Interrupted | Code::MissingReport))
        {
            progress.run.problems.push(died.in_report("--try-new"));
            return Ok(());
        }
    }
    if counts.values().any(|counts| counts.runs == 1) {
        return Err(
            "the runner did not find them all again, as when a title differs each time".into()
        );
    }
    Ok(())
}
