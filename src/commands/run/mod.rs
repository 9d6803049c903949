//! `run` and `hunt`: the commands that run the tests themselves.

mod assignments;
mod attempt;
mod fresh;
mod hunt;
mod kept;
mod machine;
mod request;
mod reruns;
mod wording;

#[cfg(test)]
mod tests;

pub use hunt::hunt;
pub use request::{CommandRequest, Executor, HuntRequest, RunRequest};

use self::attempt::Attempts;
use super::gate::{self, Plan};
use super::{Context, Error};
use crate::answer::{GateAnswer, RunAnswer};
use crate::input::Depth;

pub fn run(
    request: &RunRequest,
    executor: &dyn Executor,
    context: &Context,
) -> Result<RunAnswer, Error> {
    // Whatever is wrong with the request is found before the tests take their time.
    let plan = Plan::new(&request.gate, context)?;
    plan.check_inputs(false)?;
    let loader = plan.loader(context);
    // A history folder gets its first run even though it holds no baseline yet.
    if request.gate.record.is_none() && !plan.baseline().is_empty() {
        loader.find(plan.baseline(), Depth::FolderOnly, false).map_err(|error| {
            Error::request(
                format!("--baseline {error}"),
                "Give it the reports or the history folder of an earlier build.",
            )
        })?;
    }
    let mut attempts = Attempts::new(&request.command, executor, &loader, context)?;
    attempts.to_the_end = request.reruns > 0 || plan.policy.may_let_failures_through();
    let subject = reruns::run_and_rerun(&mut attempts, request, &plan)?;
    let (runner, attempts) = (attempts.runner(), attempts.into_answers());
    let gate =
        GateAnswer { attempts: attempts.len(), ..gate::decide(subject, loader, &plan, context)? };
    Ok(RunAnswer { gate, runner, attempts })
}
