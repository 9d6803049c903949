//! An attempt that has ended, as its driver sees it.

use super::context::{AttemptContext, CONSOLE};
use super::launch::Launch;
use crate::model::{Case, Ids, Report, Run, Selector};

#[derive(Clone, Copy)]
pub struct Ended<'a> {
    pub context: AttemptContext<'a>,
    pub launch: &'a Launch,
    pub exit_code: i64,
    pub run: &'a Run,
    pub ids: &'a Ids,
}

impl<'a> Ended<'a> {
    pub fn failures(&self) -> impl Iterator<Item = (&'a Report, &'a Case)> + use<'a> {
        self.run.cases_by_report().filter(|(_, case)| case.is_red())
    }

    pub fn has_failure(&self) -> bool {
        self.failures().next().is_some()
    }

    /// What `select` makes of each case's class or package, and its name.
    pub fn selectors(&self, select: impl Fn(&str, &str) -> Selector) -> Vec<Option<Selector>> {
        let cases = self.run.cases_by_report();
        cases
            .map(|(report, case)| Some(select(report.scope(case).owner(), case.name(self.ids))))
            .collect()
    }

    /// Hands over each line of the stream that was listened to.
    pub fn read_console(&self, take: &mut dyn FnMut(&str)) {
        self.context.machine.read_lines(&self.context.folder.join(CONSOLE), take);
    }
}
