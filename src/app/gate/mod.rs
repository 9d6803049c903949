//! `gate`: pass or fail, with reasons.

mod answer;
mod gather;
mod judge;
mod request;

pub use request::GateRequest;

use self::request::Plan;
use super::{Context, Error};
use crate::answer::GateAnswer;

pub fn gate(request: &GateRequest, context: &Context) -> Result<GateAnswer, Error> {
    let plan = Plan::new(request, context)?;
    let (reading, gathered) = gather::gather(&plan, context)?;
    plan.check_inputs(matches!(reading, gather::Reading::Runs { .. }))?;
    let judged = judge::judge(reading, &gathered, &plan)?;
    Ok(answer::present(judged, &gathered.ids, &plan, context))
}
