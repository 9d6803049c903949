//! A runner may write the same results twice, as Surefire does in JUnit XML and TestNG's format.

use foldhash::{HashMap, HashSet};

use crate::model::{Case, Code, Ids, Level, Problem, Report, Run};
use crate::text::{count, some_of};

/// Removes each report in another format that mostly repeats the names in the JUnit reports.
pub fn drop_second_copies(run: &mut Run, ids: &Ids) {
    let junit = || run.reports.iter().filter(|report| !report.is_other_format);
    if junit().count() == run.reports.len() {
        return;
    }
    let cases = junit().flat_map(|report| &report.cases);
    let names: HashSet<&str> = cases.map(|case| bare_name(case, ids)).collect();
    let is_copy = |report: &Report| {
        let repeated = report.cases.iter().filter(|case| names.contains(bare_name(case, ids)));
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
    let mut known: HashMap<&str, Vec<(&Report, &Case)>> = HashMap::default();
    for report in junit() {
        for case in report.cases.iter().filter(|case| case.is_red()) {
            known.entry(bare_name(case, ids)).or_default().push((report, case));
        }
    }
    // Each known failure stands for one, or an excuse for it would cover its namesakes.
    let is_new = |case: &&Case| {
        let Some(namesakes) = known.get_mut(bare_name(case, ids)) else { return true };
        let same = namesakes.iter().position(|(report, known)| {
            report.scope(known).owner() == copy.scope(case).owner() || say_the_same(known, case)
        });
        same.map(|at| namesakes.swap_remove(at)).is_none()
    };
    let failed = copy.cases.iter().filter(|case| case.is_red());
    let new: Vec<_> = failed.filter(is_new).map(|case| ids.get(case.id)).collect();
    if !new.is_empty() {
        let names = some_of(new.iter().copied(), new.len());
        return Some(format!("{} ({names})", count(new.len(), "failure")));
    }
    let is_known = |code| junit().flat_map(|report| &report.problems).any(|p| p.code == code);
    let problem = copy.problems.iter().find(|p| p.level == Level::Deny && !is_known(p.code))?;
    Some(format!("that {}", problem.message))
}

/// Formats spell a test's class differently, so its failure's first line must do instead.
fn say_the_same(known: &Case, other: &Case) -> bool {
    let line = other.main_fault().and_then(|fault| fault.cause().lines().next()).unwrap_or("");
    !line.is_empty()
        && known.faults().any(|fault| fault.message.contains(line) || fault.details.contains(line))
}

/// Without the file, class and parameters that some formats put around it.
fn bare_name<'a>(case: &Case, ids: &'a Ids) -> &'a str {
    let name = case.name(ids);
    let start =
        name.split(['(', '[', '{']).next().filter(|start| !start.is_empty()).unwrap_or(name);
    start.rsplit("::").next().unwrap_or(start).trim_end()
}
