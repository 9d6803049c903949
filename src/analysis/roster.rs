//! Which report, suite and file held each test of a run. A snapshot keeps only hashes of those.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;

use crate::model::{Case, Report, Run, Scope, TestId};

/// The scopes of all runs of a history, each held once.
#[derive(Default)]
pub struct Scopes(Mutex<HashSet<Arc<Scope>>>);

#[derive(Default)]
pub struct Roster(Vec<(String, Vec<Stretch>)>);

/// Tests of one scope whose ids have consecutive numbers, as most do.
struct Stretch {
    scope: Arc<Scope>,
    first: TestId,
    length: u32,
}

/// One test, and where it was reported.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub id: TestId,
    pub scope: &'a Scope,
    pub report: &'a str,
}

impl<'a> Listing<'a> {
    pub fn of(report: &'a Report, case: &Case) -> Self {
        Self { id: case.id, scope: report.scope(case), report: &report.source }
    }
}

impl Roster {
    pub fn of(run: &Run, scopes: &Scopes) -> Self {
        let mut known = scopes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut share = |scope: &Scope| {
            known.get(scope).cloned().unwrap_or_else(|| {
                let scope = Arc::new(scope.clone());
                known.insert(scope.clone());
                scope
            })
        };
        let follows = |a: &Case, b: &Case| a.scope == b.scope && a.id.index() + 1 == b.id.index();
        let reports = run.reports.iter().map(|report| {
            let stretches = report.cases.chunk_by(follows).map(|cases| Stretch {
                scope: share(report.scope(&cases[0])),
                first: cases[0].id,
                length: cases.len() as u32,
            });
            (report.source.clone(), stretches.collect())
        });
        Self(reports.collect())
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn listings(&self) -> impl Iterator<Item = Listing<'_>> {
        self.0.iter().flat_map(|(report, stretches)| {
            stretches.iter().flat_map(move |Stretch { scope, first, length }| {
                let ids = (first.index()..).take(*length as usize).map(TestId::at);
                ids.map(move |id| Listing { id, scope, report })
            })
        })
    }
}
