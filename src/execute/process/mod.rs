//! Starting, timing out and stopping a command and all that it started.

#[cfg(unix)]
mod descendants;
mod input;
mod load;
mod output;
mod signals;
mod tree;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub use load::{BUSY_FLAG, Load, stay_busy};
pub use output::Show;
pub use signals::Signals;

use serde::{Deserialize, Serialize};

use self::input::Unread;
use self::output::Pump;
use self::tree::Tree;
use crate::runners::driver::{Listen, Reprint};

/// A command's end is noticed within this time, and sooner if it is quick.
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// How long a report is waited for that a child may still be writing.
const WAIT_FOR_CHILDREN: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub words: Vec<String>,
    /// To set, or with `None` to remove.
    pub variables: Vec<(String, Option<String>)>,
    pub directory: PathBuf,
    pub timeout: Option<Duration>,
    pub show: Show,
    /// The stream to keep, and the file to keep it in.
    pub listen: Option<(Listen, PathBuf)>,
    /// A file that it writes, and that belongs on its standard output.
    pub prints: Option<PathBuf>,
    /// It gets this process's standard input. Otherwise a prompt gets the end of its input at once.
    pub has_input: bool,
    /// What it leaves running is given a moment to end.
    pub waits_for_children: bool,
}

impl Job {
    pub fn new(words: Vec<String>, directory: &Path) -> Self {
        Self {
            words,
            variables: Vec::new(),
            directory: directory.to_owned(),
            timeout: None,
            show: Show::AsItIs,
            listen: None,
            prints: None,
            has_input: false,
            waits_for_children: false,
        }
    }

    /// Once it has run for this `time`.
    pub fn why_stop(&self, time: Duration, is_told_to: bool) -> Option<Stop> {
        let is_late = self.timeout.is_some_and(|timeout| time >= timeout);
        is_told_to.then_some(Stop::Signal).or(is_late.then_some(Stop::TimedOut))
    }
}

/// Why a command was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    TimedOut,
    /// mcp-qa itself was told to stop.
    Signal,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Exit {
    /// As a shell gives it: 128 and the number of a signal that ended it.
    pub code: i64,
    pub stop: Option<Stop>,
    pub time: Duration,
    /// Why the stream that was listened to could not be kept.
    pub lost_output: Option<String>,
    /// It may have read from standard input.
    pub took_input: bool,
    pub process_id: u32,
}

/// `why_stop` is asked again and again, with the time so far. An error means that the command could not be
/// started.
pub fn run(
    job: &Job,
    reprint: Option<Box<dyn Reprint>>,
    why_stop: &mut dyn FnMut(Duration) -> Option<Stop>,
) -> io::Result<Exit> {
    let (program, arguments) = job.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = process::Command::new(find_program(program));
    set_variables(command.args(arguments).current_dir(&job.directory), &job.variables);
    let input = job.has_input.then(Unread::now).filter(Unread::may_be_handed_on);
    command.stdin(if input.is_some() { Stdio::inherit() } else { Stdio::null() });
    let pump = Pump::connect(&mut command, &job.show, job.listen.clone(), reprint)?;

    let started = Instant::now();
    let mut tree = Tree::start(command)?;
    let (status, stop) = loop {
        let stop = why_stop(started.elapsed());
        match tree.status() {
            Ok(None) if stop.is_none() => thread::sleep(nap(started.elapsed())),
            Ok(Some(status)) => break (Some(status), stop.filter(|stop| *stop == Stop::Signal)),
            _ => break (tree.stop(), stop),
        }
    };
    let time = started.elapsed();
    if job.waits_for_children {
        tree.wait_for_children(WAIT_FOR_CHILDREN);
    }
    if let Some(mut file) = job.prints.as_ref().and_then(|file| File::open(file).ok()) {
        // If nobody reads it any more, the results still count.
        let _ = io::copy(&mut file, &mut io::stdout()).and_then(|_| io::stdout().flush());
    }
    Ok(Exit {
        code: status.map_or(-1, exit_code),
        stop,
        time,
        lost_output: pump.and_then(|pump| pump.finish().err()).map(|error| error.to_string()),
        took_input: input.is_some_and(|before| before != Unread::now()),
        process_id: tree.id(),
    })
}

pub fn set_variables(command: &mut process::Command, variables: &[(String, Option<String>)]) {
    for (name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
}

/// How long to sleep before looking again, after this much waiting.
pub fn nap(waited: Duration) -> Duration {
    (waited / 20).min(LONGEST_NAP)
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
