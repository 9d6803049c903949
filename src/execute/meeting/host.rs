//! Running the user's command, and serving each stand-in on a thread of its own meanwhile.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::channel::{Channel, Hello, Mailbox, Order};
use super::ways_in::{Variables, WaysIn};
use crate::execute::machine::{Executor, Meet, Start};
use crate::execute::process::{self, Exit, Job, Stop, nap};
use crate::execute::runner_command::RunnerCommand;
use crate::runners::driver::Options;
use crate::text::secrets;

/// As `CommandExecutor::execute_and_meet`. `variables` are those of this process.
pub fn run(
    mut job: Job,
    (variables, options): (Variables, Options),
    local: &dyn Executor,
    meet: &Meet,
) -> io::Result<Exit> {
    let folder = tempfile::Builder::new().prefix("mcp-qa-").tempdir()?;
    WaysIn::at(folder.path()).open(&mut job, variables, options)?;
    let (mut mailbox, paused) = (Mailbox::new(folder.path())?, &Paused::default());
    let is_over = &AtomicBool::new(false);
    thread::scope(|scope| {
        let (started, mut guests) = (Instant::now(), Vec::new());
        // Returns why all must stop, if it must, and whether a stand-in is being served.
        let mut look_around = || {
            for channel in mailbox.arrivals() {
                guests.push(scope.spawn(move || serve(&channel, local, (paused, is_over), meet)));
            }
            guests.retain(|guest| !guest.is_finished());
            let must_stop = local.is_told_to_stop() || is_over.load(Relaxed);
            let stop = job.why_stop(started.elapsed().saturating_sub(paused.time()), must_stop);
            (stop, !guests.is_empty())
        };
        let mut exit = process::run(&job, None, &mut |_| look_around().0);
        // A runner that the command left in the background has results too.
        while let Ok(Exit { stop: stop @ None, .. }) = &mut exit
            && let (why, true) = look_around()
        {
            *stop = why;
            thread::sleep(nap(started.elapsed()));
        }
        // Each stand-in that is left now stops its runner.
        drop(mailbox);
        exit
    })
}

fn serve(
    channel: &Channel,
    local: &dyn Executor,
    (paused, is_over): (&Paused, &AtomicBool),
    meet: &Meet,
) {
    let Some(hello) = channel.receive(|| false) else { return };
    let Hello { program, words, length, directory, variables, process_id } = hello;
    secrets::learn_environment(variables.clone());
    let remote =
        Remote { channel, local, paused, is_over, variables, is_stopped: AtomicBool::new(false) };
    let command = RunnerCommand::new(&program, &words, length);
    let code = command.map_or(1, |command| meet(Start { command, directory, process_id }, &remote));
    // One that is gone has failed its part of the command.
    let _ = channel.send(&Order::ExitWith(code));
}

/// The command's clock stands still for a rerun, which has a time-out of its own.
#[derive(Default)]
struct Paused(AtomicU64);

impl Paused {
    fn time(&self) -> Duration {
        Duration::from_millis(self.0.load(Relaxed))
    }

    fn during(
        &self,
        longest: Duration,
        work: impl FnOnce() -> io::Result<Exit>,
    ) -> io::Result<Exit> {
        let (started, longest) = (Instant::now(), longest.as_millis().min(u32::MAX.into()) as u64);
        self.0.fetch_add(longest, Relaxed);
        let exit = work();
        self.0.fetch_sub(longest.saturating_sub(started.elapsed().as_millis() as u64), Relaxed);
        exit
    }
}

/// Has a stand-in start each job.
struct Remote<'a> {
    channel: &'a Channel,
    local: &'a dyn Executor,
    paused: &'a Paused,
    /// The command is to be stopped.
    is_over: &'a AtomicBool,
    variables: Variables,
    is_stopped: AtomicBool,
}

impl Executor for Remote<'_> {
    fn execute(&self, job: Job) -> io::Result<Exit> {
        self.paused.during(job.timeout.unwrap_or_default(), || {
            let sent = self.channel.send(&Order::Execute(job));
            let answer: Option<Result<Exit, String>> =
                sent.ok().and_then(|()| self.channel.receive(|| false));
            let killed = Exit { code: -1, stop: Some(Stop::Signal), ..Exit::default() };
            let exit = answer.unwrap_or(Ok(killed)).map_err(io::Error::other)?;
            self.is_stopped.fetch_or(exit.stop == Some(Stop::Signal), Relaxed);
            Ok(exit)
        })
    }

    fn is_told_to_stop(&self) -> bool {
        self.is_stopped.load(Relaxed) || self.local.is_told_to_stop()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).filter(|value| !value.is_empty()).cloned()
    }

    fn end_command(&self) {
        self.is_over.store(true, Relaxed);
        // With an exit code from the stand-in, a script could go on before it is stopped.
        self.channel.receive::<()>(|| false);
    }

    fn say(&self, message: &str) {
        self.local.say(message);
    }

    fn warn(&self, message: &str) {
        self.local.warn(message);
    }
}
