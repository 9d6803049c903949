//! One case, followed back through a history.

use super::history::History;
use super::snapshot::Snapshot;
use crate::identity::{Namesake, Origin};
use crate::model::{Case, Fingerprint, Mark, Report, Scope, TestId};

/// Unlike a history's row, which is of an id, it leaves out other tests that share the id.
pub struct Trail<'h> {
    id: TestId,
    origin: Origin,
    among: &'h [Origin],
    is_shared: bool,
}

impl<'h> Trail<'h> {
    pub fn new(report: &Report, case: &Case, history: &'h History) -> Self {
        Self::of(case.id, report.scope(case), history)
    }

    /// Starts from the newest run that holds the id.
    pub fn of(id: TestId, scope: &Scope, history: &'h History) -> Self {
        let mut origins = history.runs.iter().rev().map(|run| run.origins(id));
        Self {
            id,
            origin: Origin::of(scope),
            among: origins.find(|among| !among.is_empty()).unwrap_or_default(),
            is_shared: history.is_shared(id),
        }
    }

    pub fn marks(&self, runs: &[Snapshot]) -> Vec<Mark> {
        runs.iter().map(|run| run.mark_of(self.id, self.namesake())).collect()
    }

    pub fn fingerprints<'r>(
        &self,
        run: &'r Snapshot,
    ) -> impl Iterator<Item = Fingerprint> + use<'r> {
        run.fingerprints(self.id, self.namesake())
    }

    fn namesake(&self) -> Namesake<'_> {
        Namesake { origin: self.origin, among: self.among, is_shared_elsewhere: self.is_shared }
    }
}
