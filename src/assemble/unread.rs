//! Finding each failure of an open test report in the JUnit XML that is counted in its place.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::second_copy::harmless_copy;
use crate::model::{Ids, Mark, Problem, Report, Run, UnreadFailure};
use crate::text::{count, some_of};

/// The cases that Gradle and Surefire make up for a container that fails.
const STAND_INS: [&str; 3] = ["", "initializationError", "executionError"];

/// A class and a name, as [`plain`] spells them. `None` stands for any.
type Key = (Option<String>, Option<String>);

/// Turns each file whose failures are all shown into a harmless copy, and names what the others add.
/// It may be asked again once the run has more reports.
pub fn compare_unread_failures(run: &mut Run, ids: &Ids) {
    for problem in run.problems.iter_mut().filter(|problem| !problem.unread_failures.is_empty()) {
        let file = problem.report.clone().unwrap_or_default();
        let folder = Path::new(&file).parent().unwrap_or(Path::new(""));
        let beside = run.reports.iter().filter(|report| {
            !report.is_other_format && Path::new(&report.source).starts_with(folder)
        });
        let unshown = unshown(&problem.unread_failures, beside, ids);
        if unshown.is_empty() {
            *problem = harmless_copy().in_report(&file);
            continue;
        }
        let message = format!(
            "this open test report, which is not counted, shows {} that no JUnit XML in its folder \
             or below does ({})",
            count(unshown.len(), "failure"),
            some_of(unshown.iter().map(|failure| label(failure)), unshown.len()),
        );
        let unread_failures = std::mem::take(&mut problem.unread_failures);
        *problem =
            Problem { unread_failures, ..Problem::new(problem.code, message) }.in_report(&file);
    }
}

/// Each failed or retried case stands for one failure, or an excuse for it would cover its namesakes.
fn unshown<'f, 'r>(
    failures: &'f [UnreadFailure],
    reports: impl Iterator<Item = &'r Report>,
    ids: &Ids,
) -> Vec<&'f UnreadFailure> {
    let mut shown: HashMap<Key, Vec<usize>> = HashMap::default();
    let cases = reports.flat_map(|report| report.cases.iter().map(move |case| (report, case)));
    for (number, (report, case)) in
        cases.filter(|(_, case)| case.mark() >= Mark::Retried).enumerate()
    {
        let (owner, name) = (report.scope(case).owner(), case.name(ids));
        // Surefire may add a suffix in brackets, and a nested class is a part of its outer one.
        let before = |sign| owner.split(sign).next();
        let classes = [Some(owner), before('('), before('$'), None];
        // The console launcher shows a container's failure as that of each test in it.
        let may_be_container = case.is_red() || STAND_INS.contains(&name);
        let names = [Some(name)].into_iter().chain(may_be_container.then_some(None));
        for (name, class) in names.flat_map(|name| classes.map(|class| (name, class))) {
            shown.entry((class.map(plain), name.map(plain))).or_default().push(number);
        }
    }
    let mut taken = HashSet::default();
    let mut take = |key: Key| {
        let Some(cases) = shown.get_mut(&key) else { return false };
        std::iter::from_fn(|| cases.pop()).any(|case| taken.insert(case))
    };
    // A container gets only what no test accounts for.
    let mut failures: Vec<_> = failures.iter().collect();
    failures.sort_by_key(|failure| failure.is_container);
    failures.retain(|failure| !keys(failure).into_iter().any(&mut take));
    failures
}

/// The most exact first.
fn keys(failure: &UnreadFailure) -> Vec<Key> {
    let classes = failure.classes.iter().map(|class| Some(plain(class)));
    let classes: Vec<_> = classes.chain(failure.classes.is_empty().then_some(None)).collect();
    let names = failure.names.iter().map(|name| Some(plain(name)));
    let names = names.chain(failure.is_container.then_some(None));
    names.flat_map(|name| classes.iter().map(move |class| (class.clone(), name.clone()))).collect()
}

/// Tools differ on `adds(int, int)` or `adds{int,int}`, on `pays()` or `pays`, and on what parts a
/// namespace.
fn plain(name: &str) -> String {
    name.replace([' ', '(', ')', '{', '}'], "").replace('\\', ".")
}

fn label(failure: &UnreadFailure) -> String {
    match (failure.classes.first(), failure.names.first()) {
        (Some(class), Some(name)) if class != name => format!("{class}::{name}"),
        (_, Some(name)) => name.to_string(),
        (_, None) => "a test without a name".into(),
    }
}
