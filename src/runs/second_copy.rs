//! A runner may write the same results twice, as Surefire does in JUnit XML and TestNG's format.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::model::{Case, Code, Ids, Level, Problem, Report, Run};
use crate::runners::is_source_file;
use crate::text::{count, some_of};

/// A copy lists a test's rows in much the same order, so a failure is sought only this far.
const NEAREST: usize = 100;

/// Removes each report in another format that mostly repeats the names in the JUnit reports.
pub fn drop_second_copies(run: &mut Run, ids: &Ids) {
    let junit = || run.reports.iter().filter(|report| !report.is_other_format);
    if junit().count() == run.reports.len() {
        return;
    }
    let mut names: HashMap<&str, usize> = HashMap::default();
    for case in junit().flat_map(|report| &report.cases) {
        *names.entry(bare_name(case, ids)).or_default() += 1;
    }
    let is_copy = |report: &Report| {
        // One case in the XML accounts for one case in the copy.
        let mut seen: HashMap<&str, usize> = HashMap::default();
        let repeated = report.cases.iter().map(|case| bare_name(case, ids)).filter(|name| {
            let seen = seen.entry(name).or_default();
            *seen += 1;
            names.get(name).is_some_and(|known| *known >= *seen)
        });
        report.is_other_format && repeated.count() * 2 > report.cases.len()
    };
    let copies: Vec<Report> = run.reports.extract_if(.., |report| is_copy(report)).collect();
    for copy in copies {
        let problem = match news(&copy, run, ids) {
            None => Problem::new(Code::SecondCopy, "it repeats the JUnit XML, and is not counted"),
            Some(news) => {
                let message = format!("it mostly repeats the JUnit XML, but only it shows {news}");
                Problem { level: Level::Deny, ..Problem::new(Code::SecondCopy, message) }
            }
        };
        run.problems.push(problem.in_report(&copy.source));
    }
}

/// The failures or the problem that would be lost with the `copy`.
fn news(copy: &Report, run: &Run, ids: &Ids) -> Option<String> {
    let junit = || run.reports.iter().filter(|report| !report.is_other_format);
    let mut known: HashMap<&str, VecDeque<(&Report, &Case)>> = HashMap::default();
    for report in junit() {
        for case in report.cases.iter().filter(|case| case.is_red()) {
            known.entry(bare_name(case, ids)).or_default().push_back((report, case));
        }
    }
    // Each known failure stands for one, or an excuse for it would cover its namesakes.
    let is_new = |case: &&Case| {
        let Some(namesakes) = known.get_mut(bare_name(case, ids)) else { return true };
        let is_same =
            |known: &(&Report, &Case)| is_same_test(*known, copy.scope(case).owner(), case);
        let same = namesakes.iter().take(NEAREST).position(is_same);
        same.map(|at| namesakes.remove(at)).is_none()
    };
    let failed = copy.cases.iter().filter(|case| case.is_red());
    let new: Vec<_> = failed.filter(is_new).map(|case| ids.spelling(case.id)).collect();
    if !new.is_empty() {
        let names = some_of(&new, new.len());
        return Some(format!("{} ({names})", count(new.len(), "failure")));
    }
    let is_known = |code| junit().flat_map(|report| &report.problems).any(|p| p.code == code);
    let problem = copy.problems.iter().find(|p| p.level == Level::Deny && !is_known(p.code))?;
    Some(format!("that {}", problem.message))
}

/// Formats spell a class differently, as `tests.cart` and `tests/cart.py`. So each of its words
/// must be in what is `known`. Without a class, the failure's first line must be.
fn is_same_test((report, known): (&Report, &Case), owner: &str, case: &Case) -> bool {
    let scope = report.scope(known);
    let is_in_faults = |text: &str| {
        known.faults().any(|fault| fault.message.contains(text) || fault.details.contains(text))
    };
    if owner.is_empty() {
        let line = case.main_fault().and_then(|fault| fault.cause().lines().next()).unwrap_or("");
        return !line.is_empty() && is_in_faults(line);
    }
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let traces = known.faults().map(|fault| &*fault.details).filter(|_| is_source_path(owner));
    let texts = [scope.owner(), &scope.suites, &scope.file].into_iter().chain(traces);
    let words: HashSet<&str> = texts.flat_map(|text| text.split(is_separator)).collect();
    owner.split(is_separator).all(|word| word.is_empty() || words.contains(word))
}

fn is_source_path(owner: &str) -> bool {
    owner.split(" > ").any(is_source_file)
}

/// Without the file, class and parameters that some formats put around it.
fn bare_name<'a>(case: &Case, ids: &'a Ids) -> &'a str {
    let name = case.name(ids);
    let start =
        name.split(['(', '[', '{']).next().filter(|start| !start.is_empty()).unwrap_or(name);
    start.rsplit("::").next().unwrap_or(start).trim_end()
}
