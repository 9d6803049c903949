//! `gate`: pass or fail, with reasons.

mod answer;
mod baseline;
mod gather;
mod history;
mod judge;
mod own_run;
mod paths;
mod record;
mod request;
mod stray_recordings;

#[cfg(test)]
mod tests;

pub use request::{GateRequest, RecordTo};

use self::paths::Reading;
use self::request::Plan;
use super::{Context, Error};
use crate::answer::GateAnswer;

pub fn gate(request: &GateRequest, context: &Context) -> Result<GateAnswer, Error> {
    let plan = Plan::new(request, context)?;
    let (reading, gathered) = gather::gather(&plan, context)?;
    plan.check_inputs(matches!(reading, Reading::Runs { .. }))?;
    let mut judged = judge::judge(reading, &gathered, &plan)?;
    // A run is recorded even without its baseline, or a new folder could never get one.
    let is_decided = gathered.baseline.is_ok();
    let recorded = record::record(&mut judged, is_decided, &gathered.ids, &plan, context);
    let baseline = gathered.baseline?.map(|baseline| baseline.run.info);
    Ok(GateAnswer { recorded, ..answer::present(judged, baseline, &gathered.ids, &plan, context) })
}
