//! The gate's opinion between the attempts of `run`.

use std::path::Path;
use std::sync::OnceLock;

use super::gather::{Gathered, gather};
use super::judge::with_evidence;
use super::request::Plan;
use crate::commands::Context;
use crate::history::Loader;
use crate::model::{Completion, Run};
use crate::policy::{self, Opinion};
use crate::strategies::Referee;

pub struct GateReferee<'a> {
    plan: &'a Plan<'a>,
    loader: &'a Loader<'a>,
    context: &'a Context<'a>,
    /// Read at the first question, which a green build never asks. `None` if that failed, which the gate
    /// reports when it reads them itself.
    gathered: OnceLock<Option<Gathered>>,
}

impl<'a> GateReferee<'a> {
    pub fn new(plan: &'a Plan, loader: &'a Loader, context: &'a Context) -> Self {
        Self { plan, loader, context, gathered: OnceLock::new() }
    }
}

impl Referee for GateReferee<'_> {
    fn opinion(&self, run: &Run, completion: &Completion) -> Opinion {
        let Self { plan, loader, context, .. } = *self;
        let gathered = self.gathered.get_or_init(|| {
            let files =
                run.reports.iter().map(|it| loader.workspace.resolve(Path::new(&it.source)));
            gather(run, &[], files.flatten().collect(), Vec::new(), loader, plan, context).ok()
        });
        let Some(gathered) = gathered else { return Opinion::default() };
        let run = Run { info: plan.with_build(&run.info), ..run.clone() };
        let known = (gathered, &*loader.reader.ids(), completion);
        with_evidence(&run, None, known, plan, context, |it| policy::opinion(&plan.policy, it)).0
    }
}
