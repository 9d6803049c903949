//! A runner may write the same results twice, as Surefire does in JUnit XML and TestNG's format.

use foldhash::HashMap;

use crate::identity::failures_only_in;
use crate::model::{Case, Code, Ids, Level, Problem, Report, Run};
use crate::text::{count, some_of};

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
        let problem = match lost_with(&copy, run, ids) {
            None => harmless_copy(),
            Some(lost) => {
                let message = format!("it mostly repeats the JUnit XML, but only it shows {lost}");
                Problem { level: Level::Deny, ..Problem::new(Code::SecondCopy, message) }
            }
        };
        run.problems.push(problem.in_report(&copy.source));
    }
}

pub fn harmless_copy() -> Problem {
    Problem::new(Code::SecondCopy, "it repeats the JUnit XML, and is not counted")
}

/// The failures or the problem that would be lost with the `copy`.
fn lost_with(copy: &Report, run: &Run, ids: &Ids) -> Option<String> {
    let junit = || run.reports.iter().filter(|report| !report.is_other_format);
    let name = |case: &Case| bare_name(case, ids);
    let new = failures_only_in((copy, name), (junit(), name));
    let new: Vec<_> = new.iter().map(|case| ids.spelling(case.id)).collect();
    if !new.is_empty() {
        let names = some_of(&new, new.len());
        return Some(format!("{} ({names})", count(new.len(), "failure")));
    }
    let is_known = |code| junit().flat_map(|report| &report.problems).any(|p| p.code == code);
    let problem = copy.problems.iter().find(|p| p.level == Level::Deny && !is_known(p.code))?;
    Some(format!("that {}", problem.message))
}

/// Without the file, class and parameters that some formats put around it.
pub fn bare_name<'a>(case: &Case, ids: &'a Ids) -> &'a str {
    let name = case.name(ids);
    let start =
        name.split(['(', '[', '{']).next().filter(|start| !start.is_empty()).unwrap_or(name);
    start.rsplit("::").next().unwrap_or(start).trim_end()
}
