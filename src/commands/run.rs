//! `run`: running the tests, and judging them.

#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::ending::Ending;
use super::gate::{self, GateReferee, Plan, Reading, Subject};
use super::hunt_line::HuntLine;
use super::meetings::{Meetings, surroundings};
use super::next_step::diagnosis;
use super::{Context, Error, GateRequest};
use crate::answer::{GateAnswer, RunAnswer, TestCommands};
use crate::execute::{
    CommandExecutor, CommandRequest, Executor, Finished, Start, TestCommand, Tests, shown,
};
use crate::input::Depth;
use crate::model::{Code, Finding, Level, TestId};
use crate::strategies::{self, Outcome, Reruns};
use crate::text::{Masked, count};

#[derive(Debug, Default)]
pub struct RunRequest {
    pub command: CommandRequest,
    pub reruns: usize,
    /// With more failures than this, nothing is rerun.
    pub rerun_limit: usize,
    /// Without paths, exit codes or reruns.
    pub gate: GateRequest,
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
    if request.gate.settings.try_new > Some(0) && plan.history().is_empty() {
        return Err(Error::request("--try-new needs a history", "Give --history, or --record."));
    }
    let try_new = plan.settings.try_new.unwrap_or(0);
    let reruns = Reruns { times: request.reruns, limit: request.rerun_limit, confirm, try_new };
    let around = surroundings(&request.command, &loader, context);
    let (meetings, referee) = (Meetings::new(around), GateReferee::new(&plan, &loader, context));
    let prove = |tests: &mut dyn Tests| {
        strategies::run_and_rerun(tests, &referee, reruns, &plan.policy).map(Outcome::from)
    };
    let meet = |start: Start, executor: &dyn Executor| {
        meetings.meet(
            (start, executor),
            |invocation, _| prove(invocation),
            |all, number, outcome| all.judge(number, outcome, &referee, &plan.policy),
        )
    };
    let mut command = TestCommand::new(&request.command, executor, &meet, around)?;
    let outcome = prove(&mut command)?;
    let (Outcome { mut run, completion, rerun_digests, mut not_rerun }, invocations) =
        meetings.take(outcome, &command.exit)?;
    let (runners, Finished { mut attempts, mut files, mut own_commands }) =
        (invocations.len(), command.finish());
    for invocation in invocations {
        attempts.extend(invocation.attempts);
        files.extend(invocation.files);
        own_commands.extend(invocation.own_commands);
    }
    run.info.command = Some(HuntLine::of(&request.command).tail());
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
    gate.problems
        .retain(|it| runners < 2 || it.code != Code::RepeatedId || it.level == Level::Deny);
    add_commands(&mut gate, own_commands, &request.command);
    let gate = GateAnswer { attempts: attempts.len(), invocations: runners, ..gate };
    if request.reruns == 0 && !gate.failures.is_empty() {
        not_rerun
            .push(format!("{}, because --reruns is 0", count(gate.failures.len(), "failed test")));
    }
    let not_rerun = not_rerun.into_iter().map(Masked::from).collect();
    Ok(RunAnswer {
        not_rerun,
        gate,
        runner: attempts.iter().find_map(|attempt| attempt.runner),
        attempts,
    })
}

/// Gives each test that failed the command that runs just it, and the one that finds out why if it also passed.
fn add_commands(
    gate: &mut GateAnswer,
    own: HashMap<TestId, Option<String>>,
    command: &CommandRequest,
) {
    let ids = &gate.whole.ids;
    let own: HashMap<String, _> =
        own.into_iter().map(|(id, own)| (ids.spelling(id).to_string(), own)).collect();
    let (whole, hunt) = (shown(&command.words), HuntLine::of(command));
    for test in gate.failures.iter_mut().chain(&mut gate.excused).chain(&mut gate.retried) {
        let id = test.id.original();
        let alone = own.get(id).map(|own| own.clone().unwrap_or_else(|| hunt.check(1, &[id], &[])));
        let reproduce = Masked::new(&alone.unwrap_or(whole.clone()));
        let has_passed =
            test.finding.is_some_and(|it| it != Finding::ChangedCheckout) || !test.outcome.is_red();
        let diagnose = has_passed.then(|| diagnosis(id, &[], &hunt.tail())).flatten();
        test.commands = Some(Box::new(TestCommands { reproduce, diagnose }));
    }
}
