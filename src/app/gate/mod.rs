//! `gate`: pass or fail, with reasons.

mod answer;
mod gather;
mod judge;
mod record;
mod request;

pub use request::{GateRequest, RecordTo};

use self::request::Plan;
use super::{Context, Error};
use crate::answer::GateAnswer;

pub fn gate(request: &GateRequest, context: &Context) -> Result<GateAnswer, Error> {
    let plan = Plan::new(request, context)?;
    let (reading, gathered) = gather::gather(&plan, context)?;
    plan.check_inputs(matches!(reading, gather::Reading::Runs { .. }))?;
    let mut judged = judge::judge(reading, &gathered, &plan)?;
    let to = request.record.as_ref();
    let recorded = to.and_then(|to| record::record(&mut judged, to, &gathered.ids, &plan, context));
    Ok(GateAnswer { recorded, ..answer::present(judged, &gathered.ids, &plan, context) })
}
