//! A suite that is being read: what its header declares, and what was found inside.

use std::sync::Arc;

use jiff::Timestamp;

use super::element::Element;
use crate::formats::builder::{Fold, bounded};
use crate::formats::error::Cause;
use crate::formats::values;
use crate::formats::xml::Tag;
use crate::model::{Code, Problem, Runner};
use crate::runners::SuiteHeader;
use crate::text::{brief, count};

pub struct Suite {
    pub runner: Runner,
    pub path: Arc<str>,
    pub project: Arc<str>,
    pub file: Arc<str>,
    pub started: Option<Timestamp>,
    root_has_id_and_name: bool,
    declared_tests: Option<usize>,
    declared_faults: usize,
    declared_seconds: Option<f64>,
    /// The failure, error and retry elements inside, at any depth.
    pub faults: usize,
    inner_seconds: Option<f64>,
    /// Where its cases start in the report.
    pub first_case: usize,
    /// Its last case so far is an attempt that never ended.
    pub unfinished: bool,
}

impl Default for Suite {
    /// What lies around the root.
    fn default() -> Self {
        Self {
            runner: Runner::Unknown,
            path: Arc::default(),
            project: Arc::default(),
            file: Arc::default(),
            started: None,
            root_has_id_and_name: false,
            declared_tests: None,
            declared_faults: 0,
            declared_seconds: None,
            faults: 0,
            inner_seconds: None,
            first_case: 0,
            unfinished: false,
        }
    }
}

impl Suite {
    pub fn child(&self, tag: &Tag, element: Element, first_case: usize) -> Result<Self, Cause> {
        let keys =
            ["name", "id", "hostname", "tests", "failures", "errors", "time", "timestamp", "file"];
        let [name, id, hostname, tests, failures, errors, time, timestamp, file] =
            tag.values(keys)?;
        let is_root = element == Element::Suites;
        let root_has_id_and_name =
            self.root_has_id_and_name || is_root && id.is_some() && name.is_some();
        let name = tag.label(name);
        let header = SuiteHeader { name: &name, root_has_id_and_name: self.root_has_id_and_name };
        let runner = self.runner.or_recognise(|runner| runner.wrote_suite(&header));
        let declared = |raw| values::count(raw).unwrap_or(0);
        Ok(Self {
            runner,
            path: match (&*self.path, &*name) {
                _ if is_root || name.is_empty() => self.path.clone(),
                ("", name) => bounded(name),
                (outer, name) => bounded(&format!("{outer} > {name}")),
            },
            project: match hostname {
                Some(_) if runner.quirks().hostname_is_project() => bounded(&tag.label(hostname)),
                _ => self.project.clone(),
            },
            file: file.map_or_else(|| self.file.clone(), |_| bounded(&tag.label(file))),
            started: timestamp.and_then(values::timestamp),
            root_has_id_and_name,
            declared_tests: values::count(tests),
            declared_faults: declared(failures).saturating_add(declared(errors)),
            declared_seconds: time.and_then(values::seconds),
            first_case,
            ..Self::default()
        })
    }

    pub fn add_seconds(&mut self, seconds: Option<f64>) {
        if let Some(seconds) = seconds {
            *self.inner_seconds.get_or_insert(0.0) += seconds;
        }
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

    pub fn describe(&self) -> String {
        match &*self.path {
            "" => "the report".to_owned(),
            path => format!("suite \"{}\"", brief(path)),
        }
    }

    pub fn unexplained(&self) -> Option<Problem> {
        (self.declared_faults > self.faults).then(|| {
            let message = format!(
                "{} declares {} but shows {}: look in the runner's log for a build or set-up error",
                self.describe(),
                count(self.declared_faults, "failure"),
                self.faults,
            );
            Problem::new(Code::UnexplainedFailures, message)
        })
    }
}
