//! What a driver is told of the attempt at hand, and of the machine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::model::AttemptKind;

/// What a driver may ask about its surroundings. Relative paths start at the working directory.
pub trait Machine {
    fn working_directory(&self) -> &Path;

    fn variable(&self, name: &str) -> Option<String>;

    fn read(&self, file: &Path) -> Option<String>;

    /// Hands over each line of a file that may be too large to hold.
    fn read_lines(&self, file: &Path, take: &mut dyn FnMut(&str));

    /// For a runner's results, which have no limit. Empty if there is no such file.
    fn read_large(&self, file: &Path) -> String {
        let mut text = String::new();
        self.read_lines(file, &mut |line| text.extend([line, "\n"]));
        text
    }

    /// What a toolchain prints for a question that changes nothing. `None` if it gives no answer.
    fn ask(&self, _words: &[String]) -> Option<String> {
        None
    }

    /// The entries of a folder, in order.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// A failure could be let through, so the runner must not stop at one. It is also to exit with 0 where
    /// only tests failed, so that any other code shows a second cause.
    pub to_the_end: bool,
    /// The same code is tested again, so no cached result will do.
    pub without_cache: bool,
    /// The command's output is not shown.
    pub is_quiet: bool,
    /// An excuse or a limit could let a failure through that no rerun has cleared.
    pub may_excuse: bool,
    pub kind: AttemptKind,
    /// It is stopped after this time, if the user's time-out is no shorter.
    pub time_limit: Option<Duration>,
    pub conditions: Conditions,
}

/// What an experiment changes. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Just the selected cases run, one at a time, as far as the runner's abilities go.
    pub is_exact: bool,
    /// The seed of the order, for a runner that shuffles by itself.
    pub shuffle: Option<u32>,
    pub hash_seed: Option<u32>,
    pub random_seed: Option<u32>,
    pub time_zone: Option<&'static str>,
    /// Other processes keep every core busy.
    pub is_busy: bool,
    /// A new one stands in for this place. The next attempt with the same number finds it as it was left.
    pub fresh: Option<(Place, usize)>,
}

impl Conditions {
    pub fn seeded(self, seed: u32) -> Self {
        Self { hash_seed: Some(seed), random_seed: Some(seed), ..self }
    }
}

/// Where a test may leave something behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    TemporaryFolder,
    Checkout,
    Home,
}

impl Options {
    pub fn of_rerun(kind: AttemptKind) -> Self {
        Self { to_the_end: true, kind, ..Self::default() }
    }

    /// The user's reports and coverage files are then to stay those of the first attempt.
    pub fn is_rerun(self) -> bool {
        self.kind != AttemptKind::First
    }
}

#[derive(Clone, Copy)]
pub struct AttemptContext<'a> {
    pub machine: &'a dyn Machine,
    /// This attempt's own empty folder, outside the checkout.
    pub folder: &'a Path,
    pub options: Options,
}

impl AttemptContext<'_> {
    /// A file in the attempt's folder, as an argument.
    pub fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    pub fn is_exact(&self) -> bool {
        self.options.conditions.is_exact
    }

    pub fn random_seed(&self) -> Option<u32> {
        self.options.conditions.random_seed
    }

    pub fn results(&self) -> PathBuf {
        self.folder.join(RESULTS)
    }

    /// All of the stream that was listened to.
    pub fn console(&self) -> String {
        self.machine.read_large(&self.folder.join(CONSOLE))
    }
}

pub const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Where a hook writes its reports and its notes.
pub const RESULTS: &str = "results";
/// Where the output that a driver listens to is kept.
pub const CONSOLE: &str = "console.log";

impl Place {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::TemporaryFolder => "temporary folder",
            Self::Checkout => "checkout",
            Self::Home => "home folder",
        }
    }
}
