//! A whole run as one JUnit report, which is red whenever the gate is.

mod xml;

use std::io::{self, Write};

use self::xml::{Child, Entry, OURS, write_suites};
use crate::analysis::details;
use crate::answer::{Check, Problem, WholeRun};
use crate::model::{Case, CaseIndex, Fault, Level, Outcome, Scope};
use crate::policy::Status;
use crate::policy::rules::MAX_FAILURES;
use crate::runners;
use crate::text::Masked;

pub struct Merged<'a> {
    pub whole: &'a WholeRun,
    pub checks: &'a [Check],
    pub problems: &'a [Problem],
}

pub fn write(merged: &Merged, out: &mut impl Write) -> io::Result<()> {
    let WholeRun { run, excuses, .. } = merged.whole;
    // Of the cases that share a name, GitLab shows only the first. So all that are red come first.
    let mut cases = run.find(|_| true);
    let is_red = |index: &CaseIndex| run.at(*index).1.is_red() && !excuses.contains_key(index);
    cases.sort_by_key(|index| !is_red(index));
    let suite_of = |index: &CaseIndex| {
        let (report, case) = run.at(*index);
        (index.report, suite_name(report.scope(case)))
    };
    let suites = cases.chunk_by(|a, b| suite_of(a) == suite_of(b)).map(|cases| {
        (
            suite_of(&cases[0]).1.into(),
            cases.iter().map(|index| entry(*index, merged.whole)).collect(),
        )
    });
    let names = objection_names(merged);
    let objections: Vec<_> =
        names.iter().map(|(name, sentence)| objection(name, sentence)).collect();
    let ours = (!objections.is_empty()).then_some((OURS.into(), objections));
    let started = run.info.started.map(|time| time.to_string()).unwrap_or_default();
    write_suites(ours.into_iter().chain(suites).collect(), run.seconds(), &started, out)
}

/// What stands in the file until there is a verdict, so that an old green report never outlives
/// a build that could not be judged.
pub fn write_unjudged(out: &mut impl Write) -> io::Result<()> {
    let entry = objection("not_judged", "mcp-qa ended before it had an answer: see its log");
    write_suites(vec![(OURS.into(), vec![entry])], None, "", out)
}

/// The name and the sentence of all that fails the gate besides tests. Each name is different.
fn objection_names(merged: &Merged) -> Vec<(String, String)> {
    let rules = merged
        .checks
        .iter()
        .filter(|check| check.status == Status::Fail && check.rule != MAX_FAILURES.name);
    let kinds = merged.problems.chunk_by(|a, b| (a.code, a.level) == (b.code, b.level));
    let problems =
        kinds.filter(|kind| kind[0].level == Level::Deny).flat_map(|kind| kind.iter().zip(1..));
    let problems = problems.map(|(problem, number)| match number {
        1 => (problem.code.to_string(), problem.sentence()),
        _ => (format!("{} {number}", problem.code), problem.sentence()),
    });
    rules.map(|check| (check.rule.to_owned(), check.sentence.to_string())).chain(problems).collect()
}

fn objection(name: &str, sentence: &str) -> Entry {
    let (message, text) = (sentence.into(), sentence.into());
    let error = Child { element: "error", kind: Masked::default(), message, text, seconds: None };
    Entry { classname: OURS.into(), name: name.into(), children: vec![error], ..Entry::default() }
}

/// Readers pass over some classnames, and take the suite's name in their place.
fn suite_name(scope: &Scope) -> &str {
    let is_passed_over =
        runners::all().any(|runner| runner.constant_classname == Some(scope.owner()));
    if is_passed_over { scope.owner() } else { &scope.suites }
}

fn entry(index: CaseIndex, WholeRun { run, ids, excuses }: &WholeRun) -> Entry {
    let (report, case) = run.at(index);
    let (scope, id) = (report.scope(case), ids.spelling(case.id));
    let children = match (case.outcome(), excuses.get(&index)) {
        (Outcome::Passed, _) => retries(case),
        (Outcome::Skipped, _) => vec![outcome("skipped", case)],
        (_, Some(reason)) => {
            let failure = outcome("skipped", case);
            let said =
                case.main_fault().map(|fault| &**fault.cause()).filter(|cause| !cause.is_empty());
            let message = format!("Excused. {reason}\n{}", said.unwrap_or("(no message)")).into();
            vec![Child {
                text: format!("Excused. {reason}\n\n{}", failure.text).into(),
                message,
                ..failure
            }]
        }
        (Outcome::Failed, None) => vec![outcome("failure", case)],
        (Outcome::Errored, None) => vec![outcome("error", case)],
    };
    // The rest of the id also holds its project, which JUnit has no place for.
    let name = id.strip_prefix(scope.owner()).and_then(|rest| rest.strip_prefix("::"));
    let name = name.filter(|_| !scope.owner().is_empty()).unwrap_or(&id).into();
    let [classname, file] = [scope.owner(), &scope.file].map(Masked::new);
    Entry { classname, name, file, seconds: case.seconds(), children }
}

fn outcome(element: &'static str, case: &Case) -> Child {
    let mut child = child(element, case.main_fault(), &details(case));
    if let Some(found) = case.explanation() {
        child.text = format!("{}\n\n{}", found.reason, child.text).into();
    }
    child
}

fn retries(case: &Case) -> Vec<Child> {
    let failed = case.attempts().iter().filter(|attempt| attempt.outcome.is_red());
    let retries = failed.map(|attempt| {
        let fault = attempt.faults.iter().find(|fault| !fault.is_skip);
        let text = fault.map(|fault| &*fault.details).unwrap_or_default();
        Child { seconds: attempt.seconds, ..child("flakyFailure", fault, text) }
    });
    retries.collect()
}

/// GitLab shows only the text, so that also gets what the message and the output say.
fn child(element: &'static str, fault: Option<&Fault>, details: &str) -> Child {
    let Fault { kind, message, cause_in_output, .. } = fault.cloned().unwrap_or_default();
    let news = [&*message, &cause_in_output].into_iter().filter(|part| !details.contains(*part));
    let parts: Vec<&str> = news.chain([details]).filter(|part| !part.is_empty()).collect();
    Child { element, kind, text: parts.join("\n\n").into(), message, seconds: None }
}
