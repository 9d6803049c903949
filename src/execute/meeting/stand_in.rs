//! The process that is started in a runner's place: `mcp-qa --stand-in FOLDER PROGRAM LENGTH WORD...`.
//!
//! From a hook, the first LENGTH of the words are an interpreter with its script. For the command itself it
//! is 1. From a shim it is 0, and the first word is the program that the shim hid when it was made.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, io};

use super::channel::{Channel, Hello, Order};
use super::ways_in::{Variables, WaysIn, changes};
use crate::execute::process::{self, Signals};
use crate::execute::runner_command::RunnerCommand;

/// Takes the arguments after the flag, and returns the code to exit with.
pub fn stand_in(arguments: &[OsString], variables: Variables) -> io::Result<i64> {
    let [folder, program, length, first, rest @ ..] = arguments else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let (ways_in, program) = (WaysIn::at(Path::new(folder)), program.to_string_lossy());
    let length: usize = length.to_string_lossy().parse().map_err(io::Error::other)?;
    // The runner's tests must not find a way in, or a runner that one of them starts would be met too.
    let without = ways_in.without(&variables);
    let mut handed_on =
        if length > 1 { without.clone() } else { ways_in.behind_shim(&program, rest, &variables) };
    let real = (length == 0).then(|| ways_in.find_real(&program, &variables, &mut handed_on));
    let real = real.flatten().unwrap_or(first.into());

    let words = [real.as_os_str()].into_iter().chain(rest.iter().map(OsString::as_os_str));
    let words: Option<Vec<String>> = words.map(|word| word.to_str().map(Into::into)).collect();
    // A runner that has a hook is met there, since only that shows the interpreter to be within reach.
    let is_met = length > 1 || WaysIn::is_met_by_shim(&program);
    if let Some(words) = words.filter(|_| is_met)
        && let Some(command) = RunnerCommand::new(&program, &words, length.max(1))
        // A runner that cannot reach the host, as under another user, is left to the command's exit code.
        && let Ok((channel, _present, _folder)) = Channel::to_host(Path::new(folder))
        && !channel.is_peer_gone()
    {
        let waiting_parent = parent_id().filter(|_| command.driver.way_in.leaves_a_parent());
        let hello = Hello {
            program: program.to_string(),
            words,
            length: length.max(1),
            directory: env::current_dir()?,
            variables: without.clone(),
            process_id: waiting_parent.unwrap_or(std::process::id()),
        };
        if channel.send(&hello).is_ok() {
            let signals = Signals::catch()?;
            let must_stop =
                || signals.has_come() || waiting_parent.is_some_and(|it| parent_id() != Some(it));
            return Ok(obey(&channel, &command, &changes(&variables, &without), &must_stop));
        }
    }
    let mut command = Command::new(real);
    process::set_variables(command.args(rest), &changes(&variables, &handed_on));
    hand_over(command)
}

fn obey(
    channel: &Channel,
    command: &RunnerCommand,
    changes: &[(String, Option<String>)],
    must_stop: &dyn Fn() -> bool,
) -> i64 {
    loop {
        let mut job = match channel.receive(must_stop) {
            Some(Order::Execute(job)) => job,
            Some(Order::ExitWith(code)) => return code,
            None => return 1,
        };
        job.variables.splice(..0, changes.iter().cloned());
        let reprint = job.listen.as_ref().and_then(|_| {
            (command.driver.reprint)(&command.arguments, &|name| env::var(name).ok())
        });
        let exit = process::run(&job, reprint, &mut |time| {
            job.why_stop(time, must_stop() || channel.is_peer_gone())
        });
        if channel.send(&exit.map_err(|error| error.to_string())).is_err() {
            return 1;
        }
    }
}

#[cfg(unix)]
fn hand_over(mut command: Command) -> io::Result<i64> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> io::Result<i64> {
    Ok(command.status()?.code().map_or(1, i64::from))
}

#[cfg(unix)]
fn parent_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

#[cfg(not(unix))]
fn parent_id() -> Option<u32> {
    None
}
