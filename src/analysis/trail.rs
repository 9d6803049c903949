//! One case of the newest run, followed back through a history.

use super::history::History;
use super::snapshot::Snapshot;
use crate::model::{Case, Fingerprint, Mark, Report, TestId};
use crate::runs::{Namesake, Origin};

/// Unlike a history's row, which is of an id, it leaves out other tests that share the id.
pub struct Trail<'h> {
    id: TestId,
    origin: Origin,
    among: &'h [Origin],
    is_shared: bool,
}

impl<'h> Trail<'h> {
    pub fn new(report: &Report, case: &Case, history: &'h History) -> Self {
        Self {
            id: case.id,
            origin: Origin::of(report.scope(case)),
            among: history.runs.last().map(|newest| newest.origins(case.id)).unwrap_or_default(),
            is_shared: history.runs.iter().any(|run| run.is_shared(case.id)),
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
