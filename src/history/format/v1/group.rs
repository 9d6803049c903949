//! The tests of a recording.

use std::borrow::Cow;
use std::num::ParseIntError;

use serde::{Deserialize, Serialize};

use super::attempts::{Attempts, from_letter, to_letter};
use crate::identity::{seal_of, sealed_name};
use crate::model::{
    self, Attempt, Case, Explanation, Ids, Location, Named, Outcome, Runner, Scope, Signature,
};
use crate::runners::was_skipped_for_a_failure;
use crate::text::secrets::replace_named_values;
use crate::text::{MASK, Masked, clip, elide};

const LONGEST_MESSAGE: usize = 300;
/// Stands for the runner's own words, and is recognised as those are.
const BLOCKED: &str = "it depends on a test that failed";

/// Neighbouring tests whose ids differ only in the name. Columns compress better than rows.
#[serde_with::apply(Cow => #[serde(default, borrow, skip_serializing_if = "str::is_empty")])]
#[derive(Serialize, Deserialize)]
pub struct Group<'a> {
    classname: Cow<'a, str>,
    class: Cow<'a, str>,
    suites: Cow<'a, str>,
    project: Cow<'a, str>,
    runner: Cow<'a, str>,
    file: Cow<'a, str>,
    #[serde(borrow)]
    names: Vec<Name<'a>>,
    outcomes: String,
    seconds: Vec<Option<f64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failures: Vec<Failure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attempts: Vec<Attempts>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    excused: Vec<Excused>,
    /// The indexes in `names` of the tests that were skipped because another failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blocked: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seals: Vec<Seal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    findings: Vec<Found>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    cached: bool,
}

#[derive(Serialize, Deserialize)]
struct Found {
    /// An index in `names`.
    test: usize,
    finding: String,
    reason: Masked,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    flake: bool,
}

/// Stands for the real id of a test whose id is masked.
#[derive(Serialize, Deserialize)]
struct Seal {
    /// An index in `names`.
    test: usize,
    seal: String,
}

#[derive(Serialize, Deserialize)]
struct Excused {
    /// An index in `names`.
    test: usize,
    excuse: String,
}

#[derive(Serialize, Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Failure {
    /// An index in `names`.
    test: usize,
    #[serde(default, rename = "type", skip_serializing_if = "str::is_empty")]
    kind: String,
    /// Only where the type is masked.
    type_signature: Option<String>,
    message: String,
    /// Its start, and for Python's sake its end.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    trace: String,
    signature: Option<String>,
    cause_signature: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    silent: bool,
}

impl<'a> Group<'a> {
    pub fn new(
        scope: &'a Scope,
        cases: &[Case],
        ids: &'a Ids,
        longest_trace: Option<usize>,
    ) -> Self {
        let mut failures = Vec::new();
        let tests = || cases.iter().enumerate();
        for (test, case) in tests().filter(|(_, case)| case.outcome() != Outcome::Skipped) {
            let mut faults: Vec<_> = case.deciding_faults().collect();
            faults.dedup_by_key(|fault| (fault.fingerprint(), fault.has_no_complaint));
            failures.extend(faults.into_iter().map(|fault| {
                Failure {
                    test,
                    kind: fault.kind.to_string(),
                    type_signature: fault
                        .kind_signature
                        .filter(|own| Some(*own) != Signature::of_kind(&fault.kind))
                        .map(to_hex),
                    message: clip(recordable(fault), LONGEST_MESSAGE).into_owned(),
                    trace: longest_trace
                        .map(|longest| replace_named_values(&elide(&fault.details, longest), MASK))
                        .unwrap_or_default(),
                    signature: fault.signature.map(to_hex),
                    cause_signature: fault.cause_signature.map(to_hex),
                    file: case.location().map(|location| Masked::new(&location.file).to_string()),
                    line: case.location().and_then(|location| location.line),
                    silent: fault.has_no_complaint,
                }
            }));
        }
        let letter = |case: &Case| if case.was_retried() { 'R' } else { to_letter(case.outcome()) };
        let (owner, project) = (masked(scope.owner()), masked(&scope.project));
        let is_scope_masked = owner != scope.owner() || *project != *scope.project;
        let names: Vec<_> = cases.iter().map(|case| Name(masked(case.name(ids)))).collect();
        let seals = cases.iter().zip(&names).enumerate();
        let seals = seals.filter(|(_, (case, name))| is_scope_masked || name.0 != case.name(ids));
        let seals = seals.map(|(test, (case, _))| Seal {
            test,
            seal: format!("{:016x}", seal_of(&ids.spelling(case.id))),
        });
        let excused =
            |(test, case): (_, &Case)| Some(Excused { test, excuse: case.excuse()?.to_string() });
        let found = |(test, case): (_, &Case)| {
            let Explanation { finding, reason, is_flake } = case.explanation()?.clone();
            Some(Found { test, finding: finding.to_string(), reason, flake: is_flake })
        };
        Self {
            findings: tests().filter_map(found).collect(),
            cached: scope.is_cached,
            seals: seals.collect(),
            classname: masked(&scope.classname),
            class: masked(&scope.class),
            suites: masked(&scope.suites),
            project,
            runner: Cow::Borrowed(scope.runner.name()),
            file: masked(&scope.file),
            names,
            outcomes: cases.iter().map(letter).collect(),
            seconds: cases.iter().map(Case::seconds).collect(),
            failures,
            blocked: (0..cases.len()).filter(|test| is_blocked(&cases[*test])).collect(),
            attempts: tests().filter_map(|(test, case)| Attempts::of(test, case)).collect(),
            excused: tests().filter_map(excused).collect(),
        }
    }

    pub fn id_bytes(&self) -> u64 {
        let owner =
            [&self.classname, &self.class, &self.suites].into_iter().find(|part| !part.is_empty());
        let shared = owner.map_or(0, |owner| owner.len()) + self.project.len();
        self.names.iter().map(|name| (shared + name.0.len()) as u64).sum()
    }

    pub fn add_to(mut self, report: &mut model::Report, ids: &mut Ids) -> Option<()> {
        if self.outcomes.len() != self.names.len() || self.seconds.len() != self.names.len() {
            return None;
        }
        for Seal { test, seal } in &self.seals {
            let Name(name) = self.names.get_mut(*test)?;
            *name = sealed_name(name, u64::from_str_radix(seal, 16).ok()?).into();
        }
        let scope = Scope {
            classname: self.classname.into(),
            class: self.class.into(),
            suites: self.suites.into(),
            project: self.project.into(),
            file: self.file.into(),
            runner: Runner::from_name(&self.runner).unwrap_or_default(),
            is_cached: self.cached,
        };
        let first = report.cases.len();
        let columns = self.names.iter().zip(self.outcomes.chars()).zip(self.seconds);
        for ((name, letter), seconds) in columns {
            let outcome = if letter == 'R' { Outcome::Passed } else { from_letter(letter)? };
            let id = ids.push(&scope, &name.0);
            let mut case = Case::new(id, report.scopes.len(), outcome, seconds);
            if letter == 'R' {
                case.add_earlier_attempts(vec![Attempt::bare(Outcome::Failed, None)]);
            }
            report.cases.push(case);
        }
        report.scopes.push(scope);
        let cases = &mut report.cases[first..];
        for attempts in self.attempts {
            cases.get_mut(attempts.test)?.full_result_mut().attempts = attempts.decode()?.into();
        }
        for Excused { test, excuse } in self.excused {
            cases.get_mut(test)?.full_result_mut().excuse = Named::from_name(&excuse).ok();
        }
        for Found { test, finding, reason, flake } in self.findings {
            // With a finding that a later release has added, it is a failure like any other.
            let Ok(finding) = Named::from_name(&finding) else { continue };
            let explanation =
                Explanation { finding, reason: Masked::prose(&reason), is_flake: flake };
            cases.get_mut(test)?.full_result_mut().explanation = Some(Box::new(explanation));
        }
        for test in self.blocked {
            let attempt = cases.get_mut(test)?.full_result_mut().attempts.first_mut()?;
            let skip =
                model::Fault { is_skip: true, message: BLOCKED.into(), ..Default::default() };
            attempt.faults.push(skip);
        }
        for failure in self.failures {
            let result = cases.get_mut(failure.test)?.full_result_mut();
            result.location =
                failure.file.map(|file| Location { file, line: failure.line, is_final: false });
            result.attempts.first_mut()?.faults.push(model::Fault {
                kind_signature: from_hex(failure.type_signature)
                    .ok()?
                    .or(Signature::of_kind(&failure.kind)),
                kind: Masked::prose(&failure.kind),
                message: Masked::prose(&failure.message),
                details: Masked::prose(&failure.trace),
                signature: from_hex(failure.signature).ok()?,
                cause_signature: from_hex(failure.cause_signature).ok()?,
                has_no_complaint: failure.silent,
                ..model::Fault::default()
            });
        }
        Some(())
    }
}

fn masked(name: &str) -> Cow<'_, str> {
    let shown = Masked::new(name);
    if shown.is_masked() { shown.to_string().into() } else { name.into() }
}

fn is_blocked(case: &Case) -> bool {
    case.outcome() == Outcome::Skipped
        && case.faults().any(|skip| was_skipped_for_a_failure(skip.message.original()))
}

/// A fault's cause, unless that is captured output, which may hold secrets that we cannot recognise.
fn recordable(fault: &model::Fault) -> &str {
    if fault.cause_in_body.is_empty() { &fault.message } else { &fault.cause_in_body }
}

fn to_hex(signature: Signature) -> String {
    format!("{:016x}", signature.0)
}

fn from_hex(hex: Option<String>) -> Result<Option<Signature>, ParseIntError> {
    hex.map(|hex| u64::from_str_radix(&hex, 16).map(Signature)).transpose()
}
