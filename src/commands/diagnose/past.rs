//! The failures that a history holds of the test.

use std::path::PathBuf;

use crate::commands::{Error, RunsRequest};
use crate::history::Loader;
use crate::identity::{TestName, seal_of};
use crate::model::{Case, Code, Ids, Mark, Problem, Report, Run, TestId};
use crate::runners::is_position;
use crate::strategies::diagnose::{FailureKind, Locate, PastFailures};

#[derive(Default)]
pub struct FailedRuns {
    /// `None` without a history. Newest first.
    runs: Option<Vec<Run>>,
    pub problems: Vec<Problem>,
}

impl FailedRuns {
    /// Keeps the runs in which a test failed that `name` may mean.
    pub fn read(paths: &[PathBuf], name: &str, loader: &Loader) -> Result<Self, Error> {
        if paths.is_empty() {
            return Ok(Self::default());
        }
        let (is_any, name) = (is_position(name), TestName::new(name));
        let keep = |run: Run| {
            let ids = loader.reader.ids();
            let is_meant = |case: &Case| is_any || name.fit(&ids.spelling(case.id)).is_some();
            let has_failed = run.cases().any(|case| case.mark() >= Mark::Retried && is_meant(case));
            if has_failed { run } else { Run { info: run.info, ..Run::default() } }
        };
        let read = loader.runs(paths, RunsRequest::default().selection(), keep)?;
        Ok(Self { runs: Some(read.runs.into_iter().rev().collect()), problems: read.problems })
    }

    pub fn of(&self, test: TestId, ids: &Ids, locate: &Locate) -> PastFailures {
        let mut past = PastFailures::default();
        for (run, report, case) in self.failures(test, ids) {
            if past.kinds.is_empty() {
                past.ahead = run.cases().map(|it| it.id).take_while(|id| *id != case.id).collect();
            }
            let kind = FailureKind::of(report, case, locate);
            past.kinds.extend((!past.kinds.contains(&kind)).then_some(kind));
        }
        past
    }

    pub fn lacks(&self, test: TestId, ids: &Ids) -> Option<Problem> {
        let message = "the history holds no failure of this test, so any failure was sought";
        (self.runs.is_some() && self.failures(test, ids).next().is_none())
            .then(|| Problem::new(Code::NoHistory, message))
    }

    fn failures<'s>(
        &'s self,
        test: TestId,
        ids: &'s Ids,
    ) -> impl Iterator<Item = (&'s Run, &'s Report, &'s Case)> {
        let spellings = [test].into_iter().chain(ids.short_ids.of(test));
        let seals = Vec::from_iter(spellings.map(|id| seal_of(&ids.spelling(id))));
        let cases =
            self.runs.iter().flatten().flat_map(|run| {
                run.cases_by_report().map(move |(report, case)| (run, report, case))
            });
        cases.filter(move |(_, _, case)| {
            case.mark() >= Mark::Retried && seals.contains(&seal_of(&ids.spelling(case.id)))
        })
    }
}
