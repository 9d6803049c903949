//! Real processes for the commands that run tests, and what the user sees between them.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::console::Console;
use crate::execute::process::{self, Exit, Job, Signals};
use crate::execute::{CommandExecutor, Executor, Meet, Options, meeting};
use crate::host;
use crate::render::guard;
use crate::text::Masked;

const TEMPLATE: &str = "{spinner} {elapsed} {wide_msg}";

pub struct Processes<'a> {
    console: &'a Console,
    signals: Signals,
    /// Stands in for the command's output. It is drawn only on a terminal.
    bar: Option<ProgressBar>,
}

impl<'a> Processes<'a> {
    pub fn for_run(console: &'a Console) -> io::Result<Self> {
        Ok(Self { console, signals: Signals::catch()?, bar: None })
    }

    /// For the commands that hide the tests' output.
    pub fn with_bar(console: &'a Console) -> io::Result<Self> {
        let style =
            ProgressStyle::with_template(TEMPLATE).unwrap_or(ProgressStyle::default_spinner());
        let bar = ProgressBar::new_spinner().with_style(style);
        bar.enable_steady_tick(Duration::from_millis(200));
        Ok(Self { bar: Some(bar), ..Self::for_run(console)? })
    }

    pub fn clear_bar(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl CommandExecutor for Processes<'_> {
    fn execute_and_meet(&self, job: Job, options: Options, meet: &Meet) -> io::Result<Exit> {
        meeting::run(job, (host::variables(), options), self, meet)
    }
}

impl Executor for Processes<'_> {
    fn execute(&self, mut job: Job) -> io::Result<Exit> {
        let own = host::variables();
        job.variables.splice(..0, meeting::changes(&own, &meeting::outside_any_meeting(&own)));
        process::run(&job, None, &mut |time| job.why_stop(time, self.is_told_to_stop()))
    }

    fn is_told_to_stop(&self) -> bool {
        self.signals.has_come()
    }

    fn variable(&self, name: &str) -> Option<String> {
        host::variable(name)
    }

    fn warn(&self, message: &str) {
        self.console.warn(message);
    }

    fn say(&self, message: &str) {
        match &self.bar {
            // A log has no bar, and a CI system may stop a job that stays silent.
            Some(bar) if bar.is_hidden() => self.console.progress(message),
            Some(bar) => bar.set_message(guard::one_line(&Masked::new(message)).to_string()),
            None => {
                let _ = writeln!(io::stderr());
                self.console.progress(message);
            }
        }
    }
}
