//! Starting, timing out and stopping a command and all that it started.

#[cfg(unix)]
mod descendants;
mod output;
mod signals;
mod tree;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{self, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub use output::Show;
pub use signals::Signals;

use self::output::Pump;
use self::tree::Tree;
use crate::runners::driver::{Listen, Reprint};

/// A command's end is noticed within this time, and sooner if it is quick.
const LONGEST_NAP: Duration = Duration::from_millis(10);

pub struct Job<'a> {
    pub words: &'a [String],
    pub variables: &'a [(&'static str, String)],
    pub directory: &'a Path,
    pub timeout: Option<Duration>,
    pub show: Show,
    /// The stream to keep, and the file to keep it in.
    pub listen: Option<(Listen, PathBuf)>,
    pub reprint: Option<Box<dyn Reprint>>,
}

/// Why a command was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    TimedOut,
    /// mcp-qa itself was told to stop.
    Signal,
}

#[derive(Debug, Default)]
pub struct Exit {
    /// As a shell gives it: 128 and the number of a signal that ended it.
    pub code: i64,
    pub stop: Option<Stop>,
    pub time: Duration,
    /// Why the stream that was listened to could not be kept.
    pub lost_output: Option<String>,
}

/// An error means that the command could not be started.
pub fn run(job: Job, signals: &Signals) -> io::Result<Exit> {
    let (program, arguments) = job.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = process::Command::new(find_program(program));
    command.args(arguments).envs(job.variables.iter().cloned()).current_dir(job.directory);
    // A runner that waits for input gets its end instead.
    command.stdin(Stdio::null());
    let pump = Pump::connect(&mut command, &job.show, job.listen, job.reprint)?;

    let started = Instant::now();
    let mut tree = Tree::start(command)?;
    let (status, stop) = loop {
        let is_late = job.timeout.is_some_and(|timeout| started.elapsed() >= timeout);
        let stop = signals.has_come().then_some(Stop::Signal).or(is_late.then_some(Stop::TimedOut));
        match tree.status() {
            Ok(None) if stop.is_none() => thread::sleep((started.elapsed() / 20).min(LONGEST_NAP)),
            Ok(Some(status)) => break (Some(status), stop.filter(|stop| *stop == Stop::Signal)),
            _ => break (tree.stop(), stop),
        }
    };
    let time = started.elapsed();
    let lost_output = pump.and_then(|pump| pump.finish().err()).map(|error| error.to_string());
    Ok(Exit { code: status.map_or(-1, exit_code), stop, time, lost_output })
}

fn exit_code(status: ExitStatus) -> i64 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + i64::from(signal);
    }
    status.code().map_or(-1, i64::from)
}

/// Windows finds only an `.exe` by itself, and `npx` and `mvn` are `.cmd` files.
fn find_program(name: &str) -> PathBuf {
    #[cfg(windows)]
    if let Ok(found) = which::which(name) {
        return found;
    }
    name.into()
}
