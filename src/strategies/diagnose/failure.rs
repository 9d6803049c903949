//! Whether two failures of a test are the same one.

use crate::model::{Case, Fingerprint, Report};

/// Finds the file and the line at which a case failed.
pub type Locate<'a> = dyn Fn(&Report, &Case) -> Option<(String, Option<u32>)> + Sync + 'a;

#[derive(Clone, Debug, PartialEq)]
pub struct FailureKind {
    fingerprint: Fingerprint,
    exception: Option<String>,
    line: Option<(String, u32)>,
}

impl FailureKind {
    pub fn of(report: &Report, case: &Case, locate: &Locate) -> Self {
        let fault = case.main_fault();
        let exception = fault.and_then(|fault| {
            let start = fault.message.split_once(':').map(|(start, _)| start);
            Some(&*fault.kind)
                .filter(|kind| !kind.is_empty())
                .or(start.filter(|it| !it.contains(' ')))
        });
        Self {
            fingerprint: fault.map(|fault| fault.fingerprint()).unwrap_or_default(),
            exception: exception.map(String::from),
            line: locate(report, case).and_then(|(file, line)| Some((file, line?))),
        }
    }

    /// A message may quote values that differ each time, and a line may have moved since a history saw it.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_assertion =
            |kind: &Self| kind.exception.as_ref().is_none_or(|it| it.contains("Assert"));
        let is_same_exception =
            self.exception == other.exception || is_assertion(self) && is_assertion(other);
        self.fingerprint.is_same_failure(other.fingerprint)
            || self.line.is_some() && self.line == other.line && is_same_exception
    }
}
