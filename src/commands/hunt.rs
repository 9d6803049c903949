//! `hunt`: running tests again and again, to find the flaky ones.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use jiff::SignedDuration;
use xxhash_rust::xxh3::Xxh3;

use super::focus::focus;
use super::hunt_line::HuntLine;
use super::meetings::{Meetings, surroundings};
use super::suite::{RunDetails, Suite};
use super::view::{View, round_to_thousandths};
use super::{ConfigChoice, Context, Error, FlakyRequest, flaky};
use crate::analysis::{Method, Scopes};
use crate::answer::{HuntAnswer, Test};
use crate::execute::{
    self, CommandExecutor, CommandRequest, Executor, Invocation, Selection, Start, Surroundings,
    TestCommand, Tests,
};
use crate::history::{Loader, Recorder, SuccessiveRuns};
use crate::model::{Code, Decision, Fault, Level, Mark, Order, Problem, Report, Run};
use crate::strategies::{
    Hunt, Invocations, KnownTest, Miss, Outcome, Round, Rounds, ruled_out_rate,
};
use crate::text::Masked;

#[derive(Debug, Default)]
pub struct HuntRequest {
    pub command: CommandRequest,
    /// If it shuffles and has no seed, the clock gives one.
    pub hunt: Hunt,
    pub only: Vec<String>,
    pub record: Option<PathBuf>,
    pub is_for_page: bool,
}

pub fn hunt(
    request: &HuntRequest,
    executor: &dyn CommandExecutor,
    context: &Context,
) -> Result<HuntAnswer, Error> {
    let seed = request
        .hunt
        .seed
        .or(request.hunt.shuffles.then(|| context.now.subsec_microsecond().unsigned_abs()));
    let (hunt, loader) = (Hunt { seed, ..request.hunt }, context.loader(None, None));
    let around = surroundings(&request.command, &loader, context);
    let (quarantine, problem) = flaky::quarantine(&ConfigChoice::default(), context)?;
    let (detail, scopes) = (flaky::detail(&quarantine, request.is_for_page), Scopes::default());
    let (mut runs, mut problems, mut not_executed) =
        (Vec::new(), Vec::from_iter(problem), Vec::new());
    let (mut failures, mut ways, mut unrecorded) = (Vec::new(), HashSet::default(), None);
    let mut keep = |mut run: Run, number: usize| {
        for (report, case) in run.cases_where(|case| case.mark() >= Mark::Retried) {
            let is_new = ways.insert((case.id, case.main_fault().and_then(Fault::group)));
            failures.extend(is_new.then(|| (report.only(case), number)));
        }
        runs.push(RunDetails::of(&run, detail, &scopes));
        unrecorded =
            unrecorded.take().or(record(&mut run, number, request, &loader, context).err());
    };
    if request.only.is_empty() {
        problems.extend(whole_command(hunt, &request.command, (executor, around), keep)?);
    } else {
        let rounds = named_tests(hunt, request, (executor, around))?;
        rounds.runs.into_iter().zip(1..).for_each(|(run, number)| keep(run, number));
        problems.extend(rounds.problems);
        not_executed = rounds.not_executed;
    }
    problems.extend(unrecorded.map(|error| {
        Problem::new(
            Code::NotRecorded,
            format!("a run was not recorded: {}", error.message().replace('\n', ". ")),
        )
    }));

    let is_clean = failures.is_empty()
        && not_executed.is_empty()
        && runs.len() == hunt.times
        && problems.iter().all(|problem| problem.level != Level::Deny);
    let past = SuccessiveRuns { runs, order: Order::Time, problems };
    let mut suite = Suite::new(past, detail, loader.reader.into_ids(), Method::new(None, true));
    // They are known to be runs of one command.
    suite.problems.retain(|problem| problem.code != Code::UnrelatedRuns);
    let mut view = View::new(context, &suite.ids);
    Ok(HuntAnswer {
        flaky: flaky::classify(&suite, &quarantine, &FlakyRequest::default(), context)?,
        decision: hunt.checks.then_some(if is_clean { Decision::Pass } else { Decision::Fail }),
        seed,
        failures: failures
            .iter()
            .map(|(report, number)| failure(report, *number, hunt, &mut view))
            .collect(),
        not_executed: not_executed.iter().map(|name| Masked::new(name)).collect(),
        ruled_out_rate: is_clean.then(|| round_to_thousandths(ruled_out_rate(hunt.times))),
    })
}

fn whole_command(
    hunt: Hunt,
    request: &CommandRequest,
    (executor, around): (&dyn CommandExecutor, Surroundings),
    keep: impl FnMut(Run, usize),
) -> Result<Vec<Problem>, execute::Error> {
    // The number of the round, and the tests of each runner in each folder with its arguments.
    let state: Mutex<(usize, HashMap<_, Vec<KnownTest>>)> = Mutex::default();
    let (meetings, state) =
        (Meetings::new(around), || state.lock().unwrap_or_else(PoisonError::into_inner));
    let meet = |start: Start, executor: &dyn Executor| {
        let key =
            (start.command.driver.name, start.directory.clone(), start.command.arguments.words());
        let once = |tests: &mut Invocation, _| {
            let number = state().0;
            let mut known = state().1.remove(&key).unwrap_or_default();
            let results = hunt.invocation(tests, number, &mut known);
            state().1.insert(key, known);
            results.map(Outcome::of_one_attempt)
        };
        meetings.meet((start, executor), once, Invocations::note)
    };
    let round = |command: &mut TestCommand, number| {
        state().0 = number;
        let mut results = command.run(Selection::All, hunt.options(number))?;
        let last_lines = std::mem::take(&mut results.last_lines);
        let (outcome, _) = meetings.take(Outcome::of_one_attempt(results), &command.exit)?;
        Ok(Round { run: outcome.run, last_lines })
    };
    hunt.rounds(&mut TestCommand::new(request, executor, &meet, around)?, round, keep)
}

fn named_tests(
    hunt: Hunt,
    request: &HuntRequest,
    place: (&dyn CommandExecutor, Surroundings),
) -> Result<Rounds, execute::Error> {
    let advice = "Leave out --only, and narrow the command itself.";
    let unselectable =
        || execute::Error::new("--only needs a runner that mcp-qa knows, and no --report", advice);
    if !request.command.reports.is_empty() {
        return Err(unselectable());
    }
    let work = |tests: &mut dyn Tests, first: Option<_>| match first {
        Some(_) => Err(unselectable().into()),
        None => hunt.only(tests, &request.only),
    };
    match focus(&request.command, place, None, &work) {
        Ok((rounds, _)) => Ok(rounds),
        // A test that was renamed is not fixed.
        Err(Miss::Absent { name, .. } | Miss::Apart(name)) if hunt.checks => {
            Ok(Rounds { not_executed: vec![name], ..Rounds::default() })
        }
        Err(miss) => Err(miss.into()),
    }
}

fn failure(report: &Report, number: usize, hunt: Hunt, view: &mut View) -> Test {
    let again = hunt.seed_of(number).filter(|_| hunt.shuffles);
    let again = again.map(|seed| format!(", which --shuffle --seed {seed} --times 1 repeats"));
    let reason = format!("It first failed so in run {number}{}.", again.unwrap_or_default());
    Test { reason: Some(reason.into()), ..view.test(report, &report.cases[0]) }
}

fn record(
    run: &mut Run,
    number: usize,
    request: &HuntRequest,
    loader: &Loader,
    context: &Context,
) -> Result<(), Error> {
    let Some(folder) = &request.record else { return Ok(()) };
    let hunt = context.now.as_nanosecond().to_string();
    let mut evidence = Xxh3::new();
    evidence.update(format!("{hunt} {number}").as_bytes());
    run.info.set_build(&context.build);
    // With its id, the rounds would be taken for parts of the build that the hunt runs in.
    run.info.ci_run = None;
    run.info.is_shuffled = request.hunt.shuffles;
    (run.info.hunt, run.info.command) = (Some(hunt), Some(HuntLine::of(&request.command).tail()));
    let recorder = Recorder {
        folder,
        keep: None,
        variant: None,
        build: &context.build,
        content: run.content(),
        evidence: &evidence,
        decision: None,
        reasons: Vec::new(),
        is_fresh: true,
        now: context
            .now
            .checked_add(SignedDuration::from_micros(number as i64))
            .unwrap_or(context.now),
    };
    recorder.add(run, &loader.reader.ids(), &context.loader(None, None)).map(drop)
}
