//! Matching the failures of two reports that hold the same results in different formats.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::model::{Case, Report};
use crate::runners::is_source_file;

/// A copy lists a test's rows in much the same order, so a failure is sought only this far.
const NEAREST: usize = 100;

/// The failures of the `copy` that the `originals` do not show. Each side comes with the way to get
/// the name of one of its cases.
pub fn failures_only_in<'a>(
    (copy, name_in_copy): (&'a Report, impl Fn(&Case) -> &'a str),
    (originals, name_in_original): (impl Iterator<Item = &'a Report>, impl Fn(&Case) -> &'a str),
) -> Vec<&'a Case> {
    let mut known: HashMap<&str, VecDeque<(&Report, &Case)>> = HashMap::default();
    for report in originals {
        for case in report.cases.iter().filter(|case| case.is_red()) {
            known.entry(name_in_original(case)).or_default().push_back((report, case));
        }
    }
    // Each known failure stands for one, or an excuse for it would cover its namesakes.
    let is_new = |case: &&Case| {
        let Some(namesakes) = known.get_mut(name_in_copy(case)) else { return true };
        let owner = copy.scope(case).owner();
        let is_same = |known: &(&Report, &Case)| is_same_test(*known, owner, case);
        let same = namesakes.iter().take(NEAREST).position(is_same);
        same.map(|at| namesakes.remove(at)).is_none()
    };
    copy.cases.iter().filter(|case| case.is_red()).filter(is_new).collect()
}

/// Formats spell a class differently, as `tests.cart` and `tests/cart.py`. So each of its words
/// must be in what is `known`. Without a class, the failure's first line must be. With
/// neither, what is known must have no class either.
fn is_same_test((report, known): (&Report, &Case), owner: &str, case: &Case) -> bool {
    let scope = report.scope(known);
    let is_in_faults = |text: &str| {
        known.faults().any(|fault| {
            [&fault.message, &fault.details].iter().any(|said| said.original().contains(text))
        })
    };
    if owner.is_empty() {
        let line = case
            .main_fault()
            .and_then(|fault| fault.cause().original().lines().next())
            .unwrap_or("");
        return if line.is_empty() { scope.owner().is_empty() } else { is_in_faults(line) };
    }
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let is_path = owner.split(" > ").any(is_source_file);
    let traces = known.faults().map(|fault| fault.details.original()).filter(|_| is_path);
    let texts = [scope.owner(), &scope.suites, &scope.file].into_iter().chain(traces);
    let words: HashSet<&str> = texts.flat_map(|text| text.split(is_separator)).collect();
    owner.split(is_separator).all(|word| word.is_empty() || words.contains(word))
}
