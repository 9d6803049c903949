//! `run` and `hunt`: the commands that run the tests themselves.

mod meetings;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use self::meetings::Meetings;
use super::ending::Ending;
use super::gate::{self, GateReferee, Plan, Reading, Subject};
use super::suite::{RunDetails, Suite};
use super::{ConfigChoice, Context, Error, FlakyRequest, GateRequest, flaky};
use crate::analysis::{Method, Scopes};
use crate::answer::{FlakyAnswer, GateAnswer, RunAnswer};
use crate::execute::{
    CommandExecutor, CommandRequest, Executor, Finished, Invocation, Selection, Start,
    Surroundings, TestCommand, Tests,
};
use crate::history::{Loader, SuccessiveRuns};
use crate::input::Depth;
use crate::model::{Code, Level, Order, Positive};
use crate::strategies::{self, HUNT, Invocations, Outcome, Reruns, Round};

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
    executor: &dyn CommandExecutor,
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

    let confirm = plan.settings.confirm.unwrap_or_default();
    let reruns = Reruns { times: request.reruns, limit: request.rerun_limit, confirm };
    let around = surroundings(&request.command, &loader, context);
    let (meetings, referee) = (Meetings::new(around), GateReferee::new(&plan, &loader, context));
    let prove = |tests: &mut dyn Tests| {
        strategies::run_and_rerun(tests, &referee, reruns, &plan.policy).map(Outcome::from)
    };
    let meet = |start: Start, executor: &dyn Executor| {
        meetings.meet(
            (start, executor),
            |invocation| prove(invocation),
            |all, number, outcome| all.judge(number, outcome, &referee, &plan.policy),
        )
    };
    let mut command = TestCommand::new(&request.command, executor, &meet, around)?;
    let outcome = prove(&mut command)?;
    let (Outcome { run, completion, rerun_digests }, invocations) =
        meetings.take(outcome, &command.exit)?;
    let (count, Finished { mut attempts, mut files }) = (invocations.len(), command.finish());
    for invocation in invocations {
        attempts.extend(invocation.attempts);
        files.extend(invocation.files);
    }
    drop((meetings, referee));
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
        files,
        problems: Vec::new(),
    };
    let mut gate = gate::decide(subject, loader, &plan, context)?;
    // A test that runs in two invocations, as in two of tox's environments, has two results.
    gate.problems.retain(|it| count < 2 || it.code != Code::RepeatedId || it.level == Level::Deny);
    let gate = GateAnswer { attempts: attempts.len(), invocations: count, ..gate };
    Ok(RunAnswer { gate, runner: attempts.iter().find_map(|attempt| attempt.runner), attempts })
}

pub fn hunt(
    request: &HuntRequest,
    executor: &dyn CommandExecutor,
    context: &Context,
) -> Result<FlakyAnswer, Error> {
    let loader = context.loader(None, None);
    let around = surroundings(&request.command, &loader, context);
    let meetings = Meetings::new(around);
    let meet = |start: Start, executor: &dyn Executor| {
        let once = |it: &mut Invocation| it.run(Selection::All, HUNT).map(Outcome::of_one_attempt);
        meetings.meet((start, executor), once, Invocations::note)
    };
    let mut command = TestCommand::new(&request.command, executor, &meet, around)?;
    let round = |command: &mut TestCommand| {
        let mut results = command.run(Selection::All, HUNT)?;
        let last_lines = std::mem::take(&mut results.last_lines);
        let (outcome, _) = meetings.take(Outcome::of_one_attempt(results), &command.exit)?;
        Ok(Round { run: outcome.run, last_lines })
    };
    let (quarantine, problem) = flaky::quarantine(&ConfigChoice::default(), context)?;
    let (detail, scopes) = (flaky::detail(&quarantine, request.is_for_page), Scopes::default());
    let (mut runs, mut problems) = (Vec::new(), Vec::from_iter(problem));
    let keep = |run| runs.push(RunDetails::of(&run, detail, &scopes));
    problems.extend(strategies::hunt(&mut command, request.times.get(), round, keep)?);
    drop(command);
    drop(meetings);

    let past = SuccessiveRuns { runs, order: Order::Time, problems };
    let mut suite = Suite::new(past, detail, loader.reader.into_ids(), Method::new(None, true));
    // They are known to be runs of one command.
    suite.problems.retain(|problem| problem.code != Code::UnrelatedRuns);
    flaky::classify(&suite, &quarantine, &FlakyRequest::default(), context)
}

fn surroundings<'a>(
    command: &CommandRequest,
    loader: &'a Loader,
    context: &'a Context,
) -> Surroundings<'a> {
    Surroundings {
        reader: &loader.reader,
        workspace: &context.workspace,
        timeout: command.timeout,
        demands_results: command.runner.is_some(),
    }
}
