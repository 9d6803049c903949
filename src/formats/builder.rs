//! A report in the making. Every format's reader puts what it finds here.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::error::Cause;
use super::tally::{Tally, check_id_bytes};
use super::values;
use crate::model::{
    Attempt, Case, Code, FullResult, Ids, Outcome, Problem, Report, Runner, Scope, TestId,
    fold_repeats,
};
use crate::text::{brief, count};

/// Most reports are this small, and then nothing has to grow.
const SMALL_REPORT: usize = 16;
/// Every case in a suite repeats the suite's name in its id, so its length must have a bound.
const LONGEST_PATH: usize = 1 << 10;

/// A flaw in a file that was read all the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    Encoding,
    Controls,
    Escaping,
    Output,
}

/// A range of cases in which those with one id are attempts at one test, and are folded into one.
pub struct Fold {
    pub cases: Range<usize>,
    /// All but a test's last case were failed attempts, though they look like passes.
    pub were_retries: bool,
}

#[derive(Default)]
pub struct Builder {
    pub report: Report,
    pub ids: Ids,
    pub tally: Tally,
    /// The first problem of each kind, and how many followed it.
    problems: BTreeMap<Code, (Problem, usize)>,
    folds: Vec<Fold>,
    repairs: BTreeSet<Repair>,
    /// The index of each scope that [`Self::scope`] made, by a hash of its parts.
    scopes: foldhash::HashMap<u64, usize>,
    is_confirmed: bool,
    is_for_search: bool,
}

impl Builder {
    pub fn new() -> Self {
        let cases = Vec::with_capacity(SMALL_REPORT);
        let report = Report { cases, is_other_format: true, ..Report::default() };
        Self { report, ids: Ids::with_capacity(SMALL_REPORT), ..Self::default() }
    }

    /// For finding out only whether a file is a report: [`Self::confirm`] then ends the reading.
    pub fn for_search() -> Self {
        Self { is_for_search: true, ..Self::default() }
    }

    /// The text is surely a report, and not a program's output.
    pub fn confirm(&mut self) -> Result<(), Cause> {
        self.is_confirmed = true;
        if self.is_for_search { Err(Cause::Found) } else { Ok(()) }
    }

    pub fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    /// Refuses a report that one more result takes past a limit.
    #[inline]
    pub fn count(&mut self, outcome: Outcome) -> Result<(), Cause> {
        check_id_bytes(self.ids.bytes())?;
        self.tally.count(outcome)
    }

    /// The index of the scope with these parts, for formats that mix the tests of several classes.
    /// `suite` only tells apart tests that share an id, and is never part of one.
    pub fn scope(&mut self, runner: Runner, owner: &str, suite: &str, file: &str) -> usize {
        let suite = if owner.is_empty() { "" } else { suite };
        let hash = self.scopes.hasher().hash_one((runner, owner, suite, file));
        let scopes = &mut self.report.scopes;
        *self.scopes.entry(hash).or_insert_with(|| {
            let (suites, file) = (bounded(suite), bounded(file));
            let classname = (*bounded(owner)).into();
            scopes.push(Scope { classname, suites, file, runner, ..Scope::default() });
            scopes.len() - 1
        })
    }

    /// Adds a case to a scope, with the faults of its only attempt.
    #[inline]
    pub fn add_test(&mut self, scope: usize, name: &str, attempt: Attempt) -> &mut Case {
        let id = self.ids.push(&self.report.scopes[scope], name);
        let mut case = Case::new(id, scope, Outcome::Passed, attempt.seconds);
        if attempt.outcome != Outcome::Passed {
            case.set_attempts(attempt.outcome, vec![attempt]);
        }
        self.report.cases.push_mut(case)
    }

    /// Something failed that is no test.
    pub fn failed_outside(&mut self, what: &str, cause: &str) {
        let message = match brief(cause).as_str() {
            "" => format!("{what} failed outside any test"),
            cause => format!("{what} failed outside any test: {cause}"),
        };
        self.problem(Problem::new(Code::SuiteError, message));
    }

    /// Compares the failures that a header declares with those that were `shown`.
    pub fn check_count(&mut self, what: &str, declared: usize, shown: usize) {
        if declared > shown {
            self.problem_unless_known(unexplained(what, declared, shown));
        }
    }

    /// The cases that are added from now on belong to `scope`.
    pub fn enter(&mut self, scope: Scope) {
        self.report.scopes.push(scope);
    }

    /// Adds a case to the last scope, and returns its index.
    #[inline]
    pub fn add_case(&mut self, name: &str, outcome: Outcome, seconds: Option<f64>) -> usize {
        if self.report.scopes.is_empty() {
            self.enter(Scope::default());
        }
        let scope = self.report.scopes.len() - 1;
        let id = self.ids.push(&self.report.scopes[scope], name);
        self.report.cases.push(Case::new(id, scope, outcome, seconds));
        self.report.cases.len() - 1
    }

    /// Whether its cases are all that it holds, and none was taken back as pytest's nameless one is.
    pub fn has_only_cases(&self) -> bool {
        self.problems.is_empty() && self.ids.len() == self.report.cases.len()
    }

    /// Adds the cases of a builder that [has only cases](Self::has_only_cases).
    pub fn append(&mut self, Self { report: later, ids, tally, .. }: Self) -> Result<(), Cause> {
        let Report { cases, scopes, .. } = &mut self.report;
        let (first_id, first_scope) = (self.ids.len(), scopes.len() as u32);
        cases.extend(later.cases.into_iter().map(|mut case| {
            case.id = TestId::at(first_id + case.id.index());
            case.scope += first_scope;
            case
        }));
        scopes.extend(later.scopes);
        self.ids.append(&ids);
        check_id_bytes(self.ids.bytes())?;
        self.tally.add(&tally)
    }

    pub fn add_seconds(&mut self, seconds: Option<f64>) {
        values::add_seconds(&mut self.report.seconds, seconds);
    }

    /// The report started at the earliest time that it names.
    pub fn saw_time(&mut self, time: Option<Timestamp>) {
        self.report.started = self.report.started.into_iter().chain(time).min();
    }

    /// Does nothing if a fold was already made inside this one.
    pub fn fold(&mut self, fold: Fold) {
        if self.folds.last().is_none_or(|last| last.cases.end <= fold.cases.start) {
            self.folds.push(fold);
        }
    }

    pub fn problem(&mut self, problem: Problem) {
        let entry = self.problems.entry(problem.code);
        let count_again = |(first, more): &mut (Problem, usize)| {
            first.yields_to_exit_code = false;
            *more += 1;
        };
        entry.and_modify(count_again).or_insert((problem, 0));
    }

    /// Adds a problem that may only repeat an earlier one, and so is not counted again.
    pub fn problem_unless_known(&mut self, problem: Problem) {
        let yields = problem.yields_to_exit_code;
        self.problems.entry(problem.code).or_insert((problem, 0)).0.yields_to_exit_code &= yields;
    }

    pub fn has_problem(&self, code: Code) -> bool {
        self.problems.contains_key(&code)
    }

    pub fn repaired(&mut self, repair: Repair) {
        self.repairs.insert(repair);
    }

    pub fn finish(mut self) -> (Report, Ids) {
        if !self.repairs.is_empty() {
            let repairs = self.repairs.iter().map(|repair| match repair {
                Repair::Encoding => "bytes that are not in its encoding",
                Repair::Controls => "control characters",
                Repair::Escaping => "text that is not properly escaped",
                Repair::Output => "other output around the XML",
            });
            let repairs = repairs.collect::<Vec<_>>().join(", ");
            self.problem(Problem::new(Code::Repaired, format!("read in spite of {repairs}")));
        }
        for (mut problem, more) in self.problems.into_values() {
            if more > 0 {
                problem.message = format!("{} (and {more} more like it)", problem.message).into();
            }
            self.report.problems.push(problem);
        }
        if let Some(numbers) = self.ids.unify() {
            self.report.renumber(&numbers);
            self.report.cases = apply_folds(self.report.cases, &self.folds);
        }
        self.report.cases.shrink_to_fit();
        (self.report, self.ids)
    }
}

pub fn unexplained(what: &str, declared: usize, shown: usize) -> Problem {
    let message = format!(
        "{what} declares {} but shows {shown}: look in the runner's log for a build or set-up error",
        count(declared, "failure"),
    );
    Problem::new(Code::UnexplainedFailures, message)
}

/// `folds` are in order, and do not overlap.
fn apply_folds(cases: Vec<Case>, folds: &[Fold]) -> Vec<Case> {
    let (mut rest, mut taken) = (cases.into_iter(), 0);
    let mut folded = Vec::new();
    for fold in folds {
        folded.extend(rest.by_ref().take(fold.cases.start - taken));
        let settle = |notes: &mut FullResult| {
            let earlier = notes.attempts.iter_mut().rev().skip(1);
            let blank = earlier.filter(|a| fold.were_retries && a.outcome == Outcome::Passed);
            blank.for_each(|attempt| attempt.outcome = Outcome::Failed);
        };
        let cases = rest.by_ref().take(fold.cases.len());
        folded.extend(fold_repeats(cases, |case| Some(case.id), settle));
        taken = fold.cases.end;
    }
    folded.extend(rest);
    folded
}

/// A suite's name, of a length that is safe in ids. A hash stands for what is cut, so that
/// different names stay different.
pub fn bounded(name: &str) -> Arc<str> {
    if name.len() <= LONGEST_PATH {
        return name.into();
    }
    let start = &name[..name.floor_char_boundary(LONGEST_PATH / 2)];
    format!("{start}…{:016x}", xxh3_64(name.as_bytes())).into()
}
