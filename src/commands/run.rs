//! `run` and `hunt`: the commands that run the tests themselves.

#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use super::ending::Ending;
use super::gate::{self, GateReferee, Plan, Reading, Subject};
use super::suite::{RunDetails, Suite};
use super::{ConfigChoice, Context, Error, FlakyRequest, GateRequest, flaky};
use crate::analysis::{Method, Scopes};
use crate::answer::{FlakyAnswer, GateAnswer, RunAnswer};
use crate::execute::{CommandRequest, Executor, TestCommand};
use crate::history::SuccessiveRuns;
use crate::input::Depth;
use crate::model::{Code, Order, Positive};
use crate::strategies::{self, Progress, Reruns};

#[derive(Debug, Default)]
pub struct RunRequest {
    pub command: CommandRequest,
    pub reruns: usize,
    /// With more failures than this, nothing is rerun.
    pub rerun_limit: usize,
    /// Without paths, exit codes or reruns.
    pub gate: GateRequest,
}

#[derive(Debug)]
pub struct HuntRequest {
    pub command: CommandRequest,
    pub times: Positive,
    pub is_for_page: bool,
}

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
            let advice = "Give it the reports or the history folder of an earlier build.";
            Error::request(format!("--baseline {error}"), advice)
        })?;
    }

    let mut tests =
        TestCommand::new(&request.command, executor, &loader.reader, &context.workspace)?;
    let confirm = plan.settings.confirm.unwrap_or_default();
    let reruns = Reruns { times: request.reruns, limit: request.rerun_limit, confirm };
    let referee = GateReferee::new(&plan, &loader, context);
    let Progress { run, completion, rerun_digests, .. } =
        strategies::run_and_rerun(&mut tests, &referee, reruns, &plan.policy)?;
    drop(referee);
    let finished = tests.finish();
    let subject = Subject {
        reading: Reading::OneRun(Box::new(run)),
        ending: Ending {
            exit_codes: Vec::new(),
            given_paths: Vec::new(),
            matched_paths: 1,
            reruns: Vec::new(),
            applied_reruns: rerun_digests,
            completion,
        },
        files: finished.files,
        problems: Vec::new(),
    };
    let gate = gate::decide(subject, loader, &plan, context)?;
    let gate = GateAnswer { attempts: finished.attempts.len(), ..gate };
    Ok(RunAnswer { gate, runner: finished.runner, attempts: finished.attempts })
}

pub fn hunt(
    request: &HuntRequest,
    executor: &dyn Executor,
    context: &Context,
) -> Result<FlakyAnswer, Error> {
    let loader = context.loader(None, None);
    let mut tests =
        TestCommand::new(&request.command, executor, &loader.reader, &context.workspace)?;
    let (quarantine, problem) = flaky::quarantine(&ConfigChoice::default(), context)?;
    let (detail, scopes) = (flaky::detail(&quarantine, request.is_for_page), Scopes::default());
    let (mut runs, mut problems) = (Vec::new(), Vec::from_iter(problem));
    let keep = |run| runs.push(RunDetails::of(&run, detail, &scopes));
    problems.extend(strategies::hunt(&mut tests, request.times.get(), keep)?);
    drop(tests);

    let past = SuccessiveRuns { runs, order: Order::Time, problems };
    let mut suite = Suite::new(past, detail, loader.reader.into_ids(), Method::new(None, true));
    // They are known to be runs of one command.
    suite.problems.retain(|problem| problem.code != Code::UnrelatedRuns);
    flaky::classify(&suite, &quarantine, &FlakyRequest::default(), context)
}
