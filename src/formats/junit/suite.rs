//! A suite that is being read: what its header declares, and what was found inside.

use std::sync::Arc;

use jiff::Timestamp;

use super::case::Disputed;
use super::element::Element;
use crate::formats::builder::{Fold, bounded, unexplained};
use crate::formats::error::Cause;
use crate::formats::output::Output;
use crate::formats::values;
use crate::formats::xml::Tag;
use crate::model::{Case, Problem, Runner};
use crate::runners::SuiteHeader;
use crate::text::brief;

/// A suite that declares fewer tests than this is read in a few milliseconds on one core.
const LARGE: usize = 10_000;

/// The default is what lies around the root.
#[derive(Default)]
pub struct Suite {
    pub runner: Runner,
    pub path: Arc<str>,
    pub project: Arc<str>,
    pub file: Arc<str>,
    /// The file that a suite inside it named for the suites after it.
    lent_file: Arc<str>,
    pub started: Option<Timestamp>,
    root_has_id_and_name: bool,
    declared_tests: Option<usize>,
    /// Its `failures`, and those and its `errors` together.
    declared_failures: Option<usize>,
    declared_faults: usize,
    pub is_root: bool,
    /// It has the name that its runner gives to the first suite of each file.
    is_root_suite: bool,
    declared_seconds: Option<f64>,
    /// The failure, error and retry elements inside, at any depth.
    pub faults: usize,
    /// The failed cases inside, other than the disputed ones.
    pub red_cases: usize,
    pub disputed: Vec<Disputed>,
    /// The runner that a property inside gives away, perhaps only after the cases.
    pub runner_by_property: Runner,
    pub output: Output,
    inner_seconds: Option<f64>,
    /// Where its cases start in the report.
    pub first_case: usize,
    /// Its last case so far is an attempt that never ended.
    pub unfinished: bool,
    /// Its cases are read in pieces, on all cores.
    pub is_read_in_pieces: bool,
}

impl Suite {
    pub fn child(&self, tag: &Tag, element: Element, first_case: usize) -> Result<Self, Cause> {
        let keys =
            &["name", "id", "hostname", "tests", "failures", "errors", "time", "timestamp", "file"];
        let [name, id, hostname, tests, failures, errors, time, timestamp, file] =
            tag.values(keys)?;
        let is_root = element == Element::Suites;
        let root_has_id_and_name =
            self.root_has_id_and_name || is_root && id.is_some() && name.is_some();
        let name = tag.label(name);
        let header = SuiteHeader {
            name: &name,
            has_attributes: &|keys| tag.has_attributes(keys),
            root_has_id_and_name: self.root_has_id_and_name,
        };
        let runner = self.runner.or_recognise(|runner| (runner.wrote_suite)(&header));
        let is_root_suite = runner.quirks().root_suite == Some(&name);
        let declared = |raw| values::count(raw).unwrap_or(0);
        Ok(Self {
            runner,
            path: match (&*self.path, &*name) {
                _ if is_root || name.is_empty() => self.path.clone(),
                ("", name) => bounded(name),
                (outer, name) => bounded(&format!("{outer} > {name}")),
            },
            project: match hostname {
                Some(_) if runner.quirks().hostname_is_project => bounded(&tag.label(hostname)),
                _ => self.project.clone(),
            },
            file: match file {
                Some(_) => bounded(&tag.label(file)),
                None if self.file.is_empty() && !is_root_suite => self.lent_file.clone(),
                None => self.file.clone(),
            },
            started: timestamp.and_then(values::timestamp),
            root_has_id_and_name,
            declared_tests: values::count(tests),
            is_root,
            is_root_suite,
            declared_failures: values::count(failures),
            declared_faults: declared(failures).saturating_add(declared(errors)),
            declared_seconds: time.and_then(values::seconds),
            first_case,
            is_read_in_pieces: values::count(tests).is_some_and(|tests| tests >= LARGE),
            ..Self::default()
        })
    }

    pub fn add_seconds(&mut self, seconds: Option<f64>) {
        values::add_seconds(&mut self.inner_seconds, seconds);
    }

    pub fn seconds(&self) -> Option<f64> {
        self.declared_seconds.or(self.inner_seconds)
    }

    /// For a suite whose cases end before `end`. A header that counts fewer tests than there are
    /// cases shows that the repeats were retries.
    pub fn fold(&self, end: usize) -> Fold {
        let cases = self.first_case..end;
        Fold { were_retries: self.declared_tests.is_some_and(|tests| tests < cases.len()), cases }
    }

    /// Decides the disputed cases, if this suite has a header to go by.
    pub fn settle_disputes(&mut self, cases: &mut [Case]) {
        if self.declared_failures.is_none() {
            return;
        }
        for disputed in std::mem::take(&mut self.disputed) {
            if self.declared_faults <= self.red_cases {
                disputed.accept(cases);
                self.faults = self.faults.saturating_sub(disputed.faults);
            }
        }
    }

    /// Takes in what was found in a suite inside it.
    pub fn add(&mut self, inner: &mut Self) {
        self.add_seconds(inner.seconds());
        self.faults += inner.faults;
        self.red_cases += inner.red_cases;
        self.disputed.append(&mut inner.disputed);
        if self.is_root {
            self.runner_by_property = self.runner_by_property.max(inner.runner_by_property);
        }
    }

    /// A suite that names a file and holds no case names it for the suites after it, up to the next
    /// that names one.
    pub fn pass_on_file(&mut self, inner: &Self, has_cases: bool) {
        if inner.is_root_suite || !has_cases {
            self.lent_file = inner.file.clone();
        } else if inner.file != self.lent_file {
            self.lent_file = Arc::default();
        }
    }

    /// All that its cases take from it, and nothing that was found inside.
    pub fn for_piece(&self) -> Self {
        let (path, project, file) = (self.path.clone(), self.project.clone(), self.file.clone());
        Self { runner: self.runner, path, project, file, ..Self::default() }
    }

    /// Takes in what was found in a piece of it, which holds `cases`.
    pub fn add_piece(&mut self, piece: &Self, cases: &[Case]) {
        // One by one, since a sum's last digits depend on the order of its additions.
        cases.iter().for_each(|case| self.add_seconds(case.seconds()));
        self.faults += piece.faults;
        self.red_cases += piece.red_cases;
        self.unfinished = piece.unfinished;
        if self.runner_by_property == Runner::Unknown {
            self.runner_by_property = piece.runner_by_property;
        }
    }

    pub fn describe(&self) -> String {
        match &*self.path {
            "" => "the report".to_owned(),
            path => format!("suite \"{}\"", brief(path)),
        }
    }

    pub fn unexplained(&self) -> Option<Problem> {
        (self.declared_faults > self.faults).then(|| {
            let only_errors =
                self.declared_failures.is_some_and(|failures| failures <= self.faults);
            let may_be_warnings =
                self.is_root && self.runner_by_property.quirks().root_counts_warnings;
            Problem {
                yields_to_exit_code: only_errors && may_be_warnings,
                ..unexplained(&self.describe(), self.declared_faults, self.faults)
            }
        })
    }
}
