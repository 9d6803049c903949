//! What the invocations of a command leave, each on a thread of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Context;
use crate::execute::{
    CommandRequest, Error, Executor, Exit, Finished, Invocation, Start, Surroundings,
};
use crate::history::Loader;
use crate::strategies::{Invocations, Outcome};

/// A runner that cannot be run exits with this, as mcp-qa itself then does.
const NOT_RUN: i64 = 2;

pub fn surroundings<'a>(
    command: &'a CommandRequest,
    loader: &'a Loader,
    context: &'a Context,
) -> Surroundings<'a> {
    Surroundings {
        reader: &loader.reader,
        workspace: &context.workspace,
        words: &command.words,
        timeout: command.timeout,
        demands_results: command.runner.is_some(),
    }
}

pub struct Meetings<'a> {
    around: Surroundings<'a>,
    started: AtomicUsize,
    ended: Mutex<Ended>,
}

#[derive(Default)]
struct Ended {
    invocations: Invocations,
    /// Each with its place in the order of their starts.
    finished: Vec<(usize, Finished)>,
    /// Of each runner that has no step after its tests.
    process_ids: Vec<Option<u32>>,
    error: Option<Error>,
}

impl<'a> Meetings<'a> {
    pub fn new(around: Surroundings<'a>) -> Self {
        Self { around, started: AtomicUsize::new(0), ended: Mutex::default() }
    }

    /// Has `run` make the attempts, and `add` say whether the command may go on. Returns the runner's code.
    pub fn meet(
        &self,
        (start, executor): (Start, &dyn Executor),
        run: impl FnOnce(&mut Invocation, usize) -> Result<Outcome, Error>,
        add: impl FnOnce(&mut Invocations, usize, Outcome) -> bool,
    ) -> i64 {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let process_id = start.process_id;
        let code =
            Invocation::new((number, start), executor, self.around).and_then(|mut invocation| {
                let outcome = run(&mut invocation, number)?;
                let process_id = (!invocation.has_steps_left()).then_some(process_id);
                let may_go_on = {
                    let mut ended = self.ended();
                    ended.process_ids.push(process_id);
                    add(&mut ended.invocations, number, outcome) && ended.error.is_none()
                };
                let (code, finished) = invocation.finish(may_go_on);
                self.ended().finished.push((number, finished));
                Ok(code)
            });
        code.unwrap_or_else(|error| {
            self.ended().error.get_or_insert(error);
            NOT_RUN
        })
    }

    /// The `command`'s outcome with those of its invocations, and what each of them ran.
    pub fn take(&self, command: Outcome, exit: &Exit) -> Result<(Outcome, Vec<Finished>), Error> {
        let Ended { invocations, mut finished, process_ids, error } =
            std::mem::take(&mut *self.ended());
        error.map_or(Ok(()), Err)?;
        finished.sort_by_key(|(number, _)| *number);
        let outcome = invocations.join(command, exit, process_ids == [Some(exit.process_id)]);
        Ok((outcome, finished.into_iter().map(|(_, finished)| finished).collect()))
    }

    fn ended(&self) -> MutexGuard<'_, Ended> {
        self.ended.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
