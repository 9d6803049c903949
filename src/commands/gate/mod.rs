//! `gate`: pass or fail, with reasons.

mod answer;
mod gather;
mod judge;
mod paths;
mod record;
mod referee;
mod request;

#[cfg(test)]
mod tests;

pub use gather::Subject;
pub use paths::Reading;
pub use referee::GateReferee;
pub use request::{GateRequest, Plan, RecordTo};

use super::{Context, Error};
use crate::answer::GateAnswer;
use crate::history::Loader;

pub fn gate(request: &GateRequest, context: &Context) -> Result<GateAnswer, Error> {
    let plan = Plan::new(request, context)?;
    let loader = plan.loader(context);
    decide(gather::read_paths(&plan, &loader, context)?, loader, &plan, context)
}

/// `loader` is the one that read the subject.
pub fn decide(
    Subject { reading, ending, files, problems }: Subject,
    loader: Loader,
    plan: &Plan,
    context: &Context,
) -> Result<GateAnswer, Error> {
    let (run, exit_codes) = (reading.judged(), &ending.exit_codes);
    let gathered = gather::gather(run, exit_codes, files, problems, &loader, plan, context)?;
    let ids = loader.reader.into_ids();
    plan.check_inputs(matches!(reading, Reading::Runs { .. }))?;
    let mut judged = judge::judge(reading, (&gathered, &ids, &ending), plan, context)?;
    context.go_on()?;
    // A run is recorded even without its baseline, or a new folder could never get one.
    let is_decided = gathered.baseline.is_ok();
    let recorded = record::record(&mut judged, is_decided, &ids, &ending.completion, plan, context);
    let baseline = gathered.baseline?.map(|baseline| baseline.run.info);
    Ok(GateAnswer { recorded, ..answer::present(judged, baseline, ids, plan, context)? })
}
